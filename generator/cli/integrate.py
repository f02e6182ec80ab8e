import sys
from contextlib import nullcontext
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from emulate.errors import BadInput

from ..reports.tables import wrapped
from .caching import use_cache
from .costs import stop_on_failure
from .shared import PATH, Progress, wipe_option

if TYPE_CHECKING:
    from emulate.system.cache import Cache

    from ..integration.sets import Instance
    from ..integration.tree import Contents, Tree
    from ..integration.work import Integration

Files = dict[str, bytes]


def _print_patch(tree: "Tree", wanted: "Contents") -> None:
    from ..integration.patch import patch_lines

    tree.require_as_seen()
    sys.stdout.buffer.writelines(patch_lines(tree, tree.differences(wanted)))
    sys.stdout.buffer.flush()


def _new_files(work: "Integration", own: "Instance", checks: bool, cache: "Cache | None") -> Files:
    from emulate.checks.report import check

    from ..compiler.provable import lanes_are_unproved

    progress = Progress()
    progress.subject = f"{own.folder}: "
    outputs = list(work.outputs(own, progress))
    files = work.new_files(own, outputs)
    work.unless_taken(files)
    for output in outputs if checks else ():
        with output.staged() as manifest:
            report = check(manifest, progress=progress, cache=cache)
        advice = " Try --no-simd." if lanes_are_unproved(report) else ""
        stop_on_failure(report, f"Nothing was written.{advice}")
    return files


def _contents(work: "Integration", checks: bool) -> "Contents":
    contents = work.edited() | work.shared_files()
    cache = use_cache()
    # A profile of the user's own may have changed since.
    sets = cache if work.is_bundled else None
    for each in work.sets:
        contents |= work.files_around(each)
        key = f"set {checks} {work.terms_of(each)}"
        if not (files := sets and sets.get(key, Files)):
            files = _new_files(work, each, checks, cache)
            if sets:
                sets.put(key, files)
        contents |= work.unless_taken(files)
    return contents


def _undo(tree: "Tree", dry_run: bool) -> None:
    if dry_run:
        _print_patch(tree, {})
    elif tree.is_integrated:
        tree.undo()
        click.echo(
            f"Restored {tree.root}. Build it from clean: its objects may still hold our code."
        )
    else:
        click.echo(f"{tree.root} has nothing to undo")


def _list_functions(work: "Integration", to_stderr: bool) -> None:
    verdicts = work.editor.verdicts
    if replaced := [name for name, cause in verdicts.items() if not cause]:
        click.echo(wrapped(f"Replaced: {', '.join(replaced)}."), err=to_stderr)
    if len(replaced) < len(verdicts):
        click.echo("Left as they are:", err=to_stderr)
    for name in (each for each in verdicts if each not in replaced):
        click.echo(f"  {name}, since {verdicts[name]}", err=to_stderr)


def _integrate(tree: "Tree", target: str, dry_run: bool, options: dict[str, Any]) -> None:
    from ..emit.output import require_writable
    from ..integration.identity import identity
    from ..integration.work import Integration

    folder = tree.root
    checks = not options.pop("no_verify")
    profile = options.pop("profile")
    wants_digests = options.pop("digests")
    primes = options.pop("prime")
    work = Integration(tree, target, profile, options, primes)
    if wants_digests:
        click.echo(work.editor.knowledge.as_toml(), nl=False)
        return
    library = work.library
    sets = [(each.folder, hex(each.spec.p)) for each in work.sets]
    edited = work.edited()
    # An edit to a file that no run changes can still make a function unknown.
    verdicts = sorted(name for name, cause in work.editor.verdicts.items() if cause)
    run = identity(profile is None, target, sorted(options.items()), checks, sets, verdicts)
    # A profile of the user's own may have changed since.
    if profile is None and tree.was_made_by(run):
        click.echo(f"{folder} is up to date", err=dry_run)
    elif dry_run:
        _print_patch(tree, _contents(work, checks=False))
        _list_functions(work, to_stderr=True)
    else:
        require_writable(folder)
        added = [each.added for each in work.sets if each.added]
        tree.change(_contents(work, checks), run, (each.shape.p for each in added))
        done = "tested and proved" if checks else "not checked"
        click.echo(f"{library.name} {library.version} now has code for {target}, {done}, in:")
        click.echo("".join(f"  {folder / each.folder}\n" for each in work.sets))
        _list_functions(work, to_stderr=False)
        click.echo(wrapped(f"Files edited: {len(edited)}. {library.advice}"))
        for each in added:
            click.echo(wrapped(each.advice))


@click.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--target", "-t", metavar="TARGET", help="See `fieldsmith list`.")
@click.option("--prime", multiple=True, metavar="PRIME", help="A set to add, or a fork's prime.")
@click.option("--dry-run", is_flag=True, help="Print the patch, and write nothing.")
@click.option("--undo", is_flag=True, help="Restore the tree as it was.")
@click.option("--force", is_flag=True, help="Go on after an edit, and keep it as FILE.edited.")
@click.option("--profile", metavar="FILE", help="A profile of your own, with a [library] table.")
@click.option("--digests", is_flag=True, help="Print the file of known functions for a profile.")
@click.option("--cpu", metavar="CORE", help="The core whose timing table guides the search.")
@click.option("--simd/--no-simd", default=None, help="Use the vector unit where it is faster.")
@wipe_option
@click.option("--effort", type=int, metavar="N", help="Search N times as long; 0 for none.")
@click.option("--no-verify", is_flag=True, help="Neither test nor prove the code.")
def integrate(folder: Path, target: str | None, dry_run: bool, undo: bool, **options: Any) -> None:
    """Put generated code into a library's source tree.

    It recognises the library in DIR, generates, tests and proves code for each of its parameter
    sets, and makes the edits. Then build the library as its own README says.

    \b
    Examples:
      fieldsmith integrate the-sqisign --target x86-64
      fieldsmith integrate the-sqisign --undo
    """
    from ..integration.lock import locked
    from ..integration.tree import Tree

    with nullcontext() if dry_run or options["digests"] else locked(folder):
        tree = Tree(folder)
        tree.protect_edits(options.pop("force"))
        if undo:
            _undo(tree, dry_run)
        elif target is None:
            raise BadInput("give --target, or --undo")
        else:
            _integrate(tree, target, dry_run, options)
    for name, spare in () if dry_run else tree.kept.items():
        click.echo(f"Your edited {folder / name} is now {folder / spare}")
