"""The command line."""
import getopt
import os
import re
import shlex
import sys
from dataclasses import dataclass, field

from .errors import Failure

TEXTS = ("cases", "encoding", "scene-encoding", "columns", "dir", "plot", "x", "jobs", "ssh")
SWITCHES = ("all-rows", "frames", "resume")
OTHERS = ("from=", "edit=", "stats=", "y=", "sshlogin=", "help")


@dataclass
class Options:
    scene: str = ""
    bed: str = ""
    cases: str = ""
    encoding: str = ""
    scene_encoding: str = ""
    grid: dict[str, list[str]] = field(default_factory=dict)
    edit: list[str] = field(default_factory=list)
    run: list[str] = field(default_factory=list)
    stats: list[str] = field(default_factory=list)
    columns: str = ""
    all_rows: bool = False
    dir: str = ""
    frames: bool = False
    resume: bool = False
    plot: str = ""
    x: str = ""
    y: list[str] = field(default_factory=list)
    jobs: str = ""
    hosts: list[str] = field(default_factory=list)
    ssh: str = ""


def split_off(words: list[str], option: str) -> tuple[str, list[str]]:
    """The value that a tool's words give an option, if any, and the other words."""
    value, others, remaining = "", [], iter(words)
    for word in remaining:
        name, equals, attached = word.partition("=")
        if name != option:
            others.append(word)
        elif not (value := attached if equals else next(remaining, "")):
            raise Failure(2, f"{option} needs a value")
    return value, others


def take_option(options: Options, name: str, value: str) -> None:
    if name in SWITCHES:
        setattr(options, name.replace("-", "_"), True)
    elif not value:
        raise Failure(2, f"--{name} has an empty value")
    elif name in TEXTS:
        setattr(options, name.replace("-", "_"), value)
    elif name == "from":
        options.bed = value
    elif name == "y":
        options.y.append(value)
    elif name == "sshlogin":
        options.hosts.append(value)
    else:
        try:
            getattr(options, name).extend(shlex.split(value))
        except ValueError as error:
            raise Failure(2, f"--{name}: {str(error).lower()}") from None


def take_parameter(options: Options, word: str) -> None:
    name, equals, values = word.partition("=")
    if not (name and equals):
        raise Failure(2, f"expected NAME=VALUE[,VALUE...], not '{word}'")
    if "" in values.split(","):
        raise Failure(2, f"'{word}' has an empty value")
    if name in options.grid:
        raise Failure(2, f"'{name}' is given twice")
    options.grid[name] = values.split(",")


def check(options: Options) -> None:
    passed = options.edit + options.run + options.stats
    redirection = next(filter(re.compile("-[io]|--(input|output|resume)(=|$)").match, passed), "")
    rules = [
        (
            not options.jobs or re.fullmatch("[1-9][0-9]*", options.jobs),
            f"--jobs: '{options.jobs}' is not a whole number from 1",
        ),
        (
            (options.scene or options.bed) and (options.grid or options.cases),
            "expected SCENE NAME=VALUE[,VALUE...] (see --help)",
        ),
        (options.run, "say when each run stops, as in: -- -n 100"),
        (options.dir or not options.resume, "--resume needs --dir"),
        (options.dir or not options.frames, "--frames needs --dir"),
        (options.bed or not options.edit, "--edit needs --from"),
        (options.hosts or not options.ssh, "--ssh needs --sshlogin"),
        ("-" not in options.hosts, "--sshlogin cannot read standard input"),
        ("--json" not in options.stats, "--stats: the table is CSV, so --json cannot be used"),
        (not redirection, f"the tools are joined by pipes, and take no {redirection}: see --dir"),
        (
            not (options.scene and split_off(options.edit, "--add")[0]),
            "give either SCENE or --edit '--add SCENE'",
        ),
        (
            not options.plot or options.plot.lower().endswith(".png"),
            f"--plot: '{options.plot}' does not end in .png",
        ),
        (options.y or not options.plot, "--plot needs --y COLUMN"),
        (options.plot or not (options.x or options.y), "--x and --y need --plot FILE.png"),
    ]
    for holds, message in rules:
        if not holds:
            raise Failure(2, message)


def parse(words: list[str], usage: str) -> Options:
    end = words.index("--") if "--" in words else len(words)
    options = Options(run=words[end + 1 :])
    names = [*(f"{name}=" for name in TEXTS), *SWITCHES, *OTHERS]
    try:
        given, rest = getopt.gnu_getopt(words[:end], "hj:S:", names)
    except getopt.GetoptError as error:
        unknown = "not recognized" in error.msg
        raise Failure(2, error.msg + " (those of ccp-run go after --)" * unknown) from None
    for flag, value in given:
        if flag in ("-h", "--help"):
            print(usage, end="")
            sys.exit()
        take_option(options, {"-j": "jobs", "-S": "sshlogin"}.get(flag, flag[2:]), value)
    if rest and (not options.bed or "=" not in rest[0] or os.path.isfile(rest[0])):
        options.scene = rest.pop(0)
    for word in rest:
        take_parameter(options, word)
    check(options)
    return options
