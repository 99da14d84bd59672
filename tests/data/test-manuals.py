#!/usr/bin/env python3
"""The man pages and Bash's completion know every command and option that the programs have.

TRACERY and TRACERY_CLI are the built programs. No display is needed.
"""

import functools
import os
import re
import shlex
import subprocess
import tempfile
import unittest
from pathlib import Path

DATA = Path(__file__).resolve().parents[2] / "data"
BASH_COMPLETION = "/usr/share/bash-completion/bash_completion"
PROGRAMS = {
    "tracery": Path(os.environ["TRACERY"]).resolve(),
    "tracery-cli": Path(os.environ["TRACERY_CLI"]).resolve(),
}
ENVIRONMENT = {**os.environ, "LC_ALL": "C.UTF-8", "LANGUAGE": ""}
OPTION = re.compile(r"(?<![\w-])--?[a-z][a-z0-9-]*")

# Readline's keys: complete, and insert every completion.
TAB = "\t"
ALL = "\x1b*"


def run(*command, **options):
    options.setdefault("env", ENVIRONMENT)
    return subprocess.run(
        command, capture_output=True, encoding="utf-8", check=True, timeout=120, **options
    )


@functools.cache
def get_help(program, *arguments):
    return run(PROGRAMS[program], *arguments).stdout


def list_commands():
    return re.findall(r"^  (\S+)  ", get_help("tracery-cli", "--help"), re.M)


def list_options(program, *arguments):
    columns = re.findall(r"^ +(-\S+(?: -\S+)?)", get_help(program, *arguments), re.M)
    return set(OPTION.findall(" ".join(columns)))


def list_formats():
    line = re.search(r"--to=.*: (.*)", get_help("tracery-cli", "convert", "--help"))
    return set(re.split(r", | or ", line[1]))


def read_sections(program):
    """The source of a man page by heading, with plain hyphens."""
    source = (DATA / "man" / f"{program}.1").read_text().replace(r"\-", "-")
    parts = re.split(r"^\.S[HS] (.*)\n", re.sub(r"\\f[BIPR]", "", source), flags=re.M)
    return dict(zip(parts[1::2], parts[2::2]))


def list_entries(section):
    """The options that have a paragraph of their own. A mention is not enough."""
    return set(OPTION.findall(" ".join(re.findall(r"^\.TP\n(.*)", section, re.M))))


class Help(unittest.TestCase):
    def test_the_help_is_understood(self):
        self.assertLessEqual({"info", "record"}, set(list_commands()))
        self.assertLessEqual({"-h", "--help", "--merge"}, list_options("tracery", "--help"))
        self.assertLessEqual({"-o", "--output"}, list_options("tracery-cli", "record", "--help"))
        self.assertIn("ctf", list_formats())


class ManPages(unittest.TestCase):
    def test_groff_gives_no_warning(self):
        for program in PROGRAMS:
            for device in "utf8", "ps":
                with self.subTest(program=program, device=device):
                    page = DATA / "man" / f"{program}.1"
                    self.assertEqual(run("groff", "-man", "-ww", "-zT" + device, page).stderr, "")

    def test_the_window_has_the_options_of_its_page(self):
        self.assertEqual(
            list_entries(read_sections("tracery")["OPTIONS"]), list_options("tracery", "--help-all")
        )

    def test_each_command_has_a_section(self):
        headings = [heading for heading in read_sections("tracery-cli") if heading.islower()]
        self.assertCountEqual(headings, list_commands())

    def test_each_command_has_the_options_of_its_section(self):
        sections = read_sections("tracery-cli")
        self.assertEqual(list_entries(sections["OPTIONS"]), {"-h", "--help", "--version"})

        for command in list_commands():
            with self.subTest(command):
                entries = list_entries(sections[command]) | {"-h", "--help"}
                if command != "record":
                    entries |= list_entries(sections["Common options"])
                self.assertEqual(entries, list_options("tracery-cli", command, "--help"))

    def test_each_format_is_named(self):
        self.assertLessEqual(list_formats(), set(read_sections("tracery-cli")["convert"].split()))


class Completion(unittest.TestCase):
    """Types into an interactive Bash, so that Readline's splitting and quoting take part."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.home = Path(folder.name)
        self.work = self.home / "work"

        (self.home / "bin").mkdir()
        for name, path in PROGRAMS.items():
            (self.home / "bin" / name).symlink_to(path)
        (self.home / "bin" / "traced-program").touch(0o755)

        (self.work / "session").mkdir(parents=True)
        for name in "my trace.json", "at-12:30.syscap":
            (self.work / name).touch()

    def type(self, lines, **variables):
        """What each of the lines has become once it is typed. None of them is run."""
        start = self.home / "bashrc"
        start.write_text(
            f"source {BASH_COMPLETION}\n"
            + "".join(f"source {shlex.quote(str(DATA / 'completion' / p))}\n" for p in PROGRAMS)
            + "complete -W --its-own traced-program\n"
            + r"""bind -x '"\C-t": printf "%s\n" "$READLINE_LINE"; READLINE_LINE='"""
        )
        environment = {
            **ENVIRONMENT,
            "HOME": str(self.home),
            "HISTFILE": "",
            "INPUTRC": os.devnull,
            "PATH": f"{self.home / 'bin'}:{os.environ['PATH']}",
            "TERM": "dumb",
            **variables,
        }
        result = run(
            "bash", "--rcfile", start, "-i",
            input="".join(line + "\x14" for line in lines) + "exit 0\n",
            cwd=self.work, env=environment, start_new_session=True,
        )
        self.assertNotRegex(result.stderr, r"bash: (?!cannot set terminal|no job control)")
        return result.stdout.splitlines()[-len(lines):]

    def list_offers(self, lines, **variables):
        """All the completions of the last word of each line."""
        typed = self.type([line + ALL for line in lines], **variables)
        return [
            {word.rstrip("=") for word in after.split()[before.count(" "):]}
            for before, after in zip(lines, typed, strict=True)
        ]

    def assert_completes(self, *cases, **variables):
        """Each case is what is typed before Tab, and what that adds."""
        self.assertEqual(
            self.type([line + TAB for line, _ in cases], **variables),
            [line + added for line, added in cases],
        )

    def test_commands(self):
        self.assertEqual(
            self.list_offers(["tracery-cli ", "tracery-cli -"]),
            [set(list_commands()), {"--help", "--version"}],
        )

    def test_options(self):
        commands = [["tracery"]] + [["tracery-cli", command] for command in list_commands()]
        offers = self.list_offers([" ".join(command) + " --" for command in commands])

        for command, offered in zip(commands, offers):
            with self.subTest(command):
                options = list_options(*command, "--help")
                self.assertEqual(offered, {option for option in options if option[1] == "-"})

    def test_an_option_with_a_value_gets_no_space(self):
        self.assert_completes(
            ("tracery --me", "rge "),
            ("tracery --ru", "les="),
            ("tracery-cli info --js", "on "),
            ("tracery-cli frames --max-s", "low="),
        )

    def test_values(self):
        self.assertEqual(self.list_offers(["tracery-cli convert --to "]), [list_formats()])
        self.assert_completes(
            ("tracery-cli convert --to=sy", "sprof "),
            ("tracery-cli stats --by m", "essage "),
            ("tracery-cli frames --budget=14", "4Hz "),
        )

    def test_files(self):
        self.assert_completes(
            *[
                (start + typed, added)
                for start in [
                    "tracery ",
                    "tracery --merge ",
                    "tracery --rules=",
                    "tracery --screenshot ",
                    "tracery -- ",
                    "tracery-cli info --json ",
                    "tracery-cli marks --filter name:a --offset 2=1s ",
                    "tracery-cli marks --rules=",
                    "tracery-cli query 'SELECT 1' ",
                    "tracery-cli record -o ",
                ]
                for typed, added in [
                    ("my", r"\ trace.json "),
                    (r"my\ t", "race.json "),
                    ("at-12:", "30.syscap "),
                    ("se", "ssion/"),
                ]
            ],
            ("tracery 'my t", "race.json' "),
            ('tracery-cli info "my t', 'race.json" '),
        )

    def test_no_file_is_offered_where_none_belongs(self):
        self.assert_completes(
            ("tracery --begin my", ""),
            ("tracery --end=my", ""),
            ("tracery-cli marks --filter my", ""),
            ("tracery-cli frames --mark=my", ""),
            ("tracery-cli query --begin 1s my", ""),
        )

    def test_the_recorded_program_is_a_command_line_of_its_own(self):
        self.assert_completes(
            ("tracery-cli record ", "-o "),
            ("tracery-cli record -o out ", "-- "),
            ("tracery-cli record -o out -- traced-p", "rogram "),
            ("tracery-cli record -o out traced-p", "rogram "),
            ("tracery-cli record -o out -- traced-program --", "its-own "),
            ("tracery-cli record --output=12:30 -- traced-program --", "its-own "),
            ("tracery-cli record -o 'a b' traced-program -o --", "its-own "),
            ("tracery-cli record -o out -- tracery --me", "rge "),
        )

    def test_a_program_outside_the_path_is_asked(self):
        self.assert_completes(
            ("../bin/tracery-cli fr", "ames "),
            ("~/bin/tracery-cli info --js", "on "),
            ("~/bin/tracery --me", "rge "),
            PATH=os.defpath,
        )

    def test_the_locale_does_not_matter(self):
        self.assert_completes(
            ("tracery-cli fr", "ames "), ("tracery --me", "rge "), LC_ALL="C", LANGUAGE="de"
        )


if __name__ == "__main__":
    unittest.main()
