"""`course collect`: from an LMS's download, or any archive or folder, to `submitted/`."""

import shutil
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from course_lib.assessment.assignment import students_own
from course_lib.files import digest
from course_lib.folder import CONFIG_FILE, Course, CourseError
from course_lib.gradebook.clock import Clock, saved_at
from course_lib.gradebook.closing import now
from course_lib.gradebook.database import Gradebook
from course_lib.gradebook.hand_ins import (
    Hold,
    Receipt,
    Sender,
    hand_in_of,
    same_work,
    save_receipt,
    set_aside,
    stamp,
    store,
)
from course_lib.gradebook.lateness import Deadlines
from course_lib.gradebook.opening import open_gradebook
from course_lib.gradebook.people import read_people
from course_lib.gradebook.refiling import moving
from course_lib.gradebook.status import HOLDS
from course_lib.lms.archives import Capacity, lone_file, open_archive
from course_lib.lms.arrivals import NEW, OLDER, REPLACED, UNCHANGED, Arrival, as_listed, decide
from course_lib.lms.download import Download, Wanted
from course_lib.lms.learn import Learned, learn
from course_lib.lms.systems import read_groups, read_worksheet, sort_download
from course_lib.lms.unpacking import Unpacked, unpack
from course_lib.names import letters, printable
from course_lib.settings import Classroom
from course_lib.wording import count, listing

_SCRATCH = "collecting-"


def collect(
    course: Course,
    assignment: str,
    path: Path,
    worksheet: Path | None = None,
    *,
    groups: Path | None = None,
    force: bool = False,
) -> list[str]:
    """Take in a download. All of it is read and checked before anything in the course changes.

    With `force`, its files count even where they seem older than those that are there.
    """
    assignment, path = course.assignment(assignment), Path(path)
    if course.root.is_relative_to(path.resolve()) or path.resolve().is_relative_to(
        course.submitted
    ):
        raise CourseError(f"{path} is the course's own folder. Give the zip or folder of hand-ins.")
    settings, clock = Classroom.of(course), Clock.of(course)
    sheet, teams = read_worksheet(worksheet) if worksheet else None, read_groups(groups)
    seats = [*teams, *(row.seat for row in (sheet.rows if sheet else []))]
    limits = Capacity(settings.max_files, settings.max_megabytes)

    with course.lock():
        for litter in course.private.glob(f"{_SCRATCH}*"):  # of a run that was killed
            shutil.rmtree(litter)
        with (
            TemporaryDirectory(prefix=_SCRATCH, dir=course.private) as scratch,
            open_archive(path, limits, Path(scratch, "download")) as entries,
        ):
            download = sort_download(entries, asked := _asked(course, assignment), seats)
            if not any(sender.lms for sender in download.deliveries):
                download = _of_one_student(course, asked, path) or download
            files = _unpack_all(asked, download, Path(scratch), limits)
            _refuse_the_wrong_download(course, assignment, download, files, path)
            folders = {sender: work.folder for sender, work in files.items()}
            with open_gradebook(course) as book:
                with moving(book) as move:
                    learned = learn(book, move, assignment, sheet, teams, folders)
                    plan = _plan(book, assignment, path, download, folders, learned, force)
                works = {learned.owners[sender]: work for sender, work in files.items()}
                places = _store_all(book, assignment, works, plan, learned)
                untimed = _untimed(book, assignment, learned, clock)

    tally = Counter(outcome for outcome, _ in plan.values())
    details = ", ".join(f"{number} {outcome}" for outcome, number in tally.items())
    lines = [
        *_account(course, download, dict(sorted(works.items())), plan, places),
        *(_against_the_sheet(learned) if sheet else []),
        *learned.remarks,
        *_held(assignment, learned),
        *untimed,
        f"Collected {count(len(works), 'hand-in')} of {assignment} ({details}).",
    ]
    return [printable(line) for line in lines]


def _asked(course: Course, assignment: str) -> Wanted:
    own = course.notebooks(assignment)
    others = {title for name in course.assignments() for title in (name, *course.notebooks(name))}
    others |= {path.stem for path in course.lessons.glob("*.ipynb")}
    modules = students_own(course, assignment)
    return Wanted(assignment, (*own,), (*modules,), frozenset(others - {assignment, *own}))


def _of_one_student(course: Course, asked: Wanted, path: Path) -> Download | None:
    """An archive that is named after a student is their hand-in, and not a class's."""
    if not path.is_file():
        return None
    download = sort_download([lone_file(path)], asked)
    with open_gradebook(course) as book:
        people = read_people(book).values()
    known = {letters(text) for one in people for text in (one.id, one.name, one.email)}
    return download if any(letters(s.name) in known for s in download.deliveries) else None


def _unpack_all(
    asked: Wanted, download: Download, scratch: Path, limits: Capacity
) -> dict[Sender, Unpacked]:
    hand_ins, size = {}, 0
    for number, (sender, delivery) in enumerate(download.deliveries.items()):
        hand_in = unpack(delivery, asked, scratch / str(number))
        download.left += hand_in.left
        if hand_in.taken:
            hand_ins[sender] = hand_in
        size += sum(file.stat().st_size for file in hand_in.folder.rglob("*"))
        if size > limits.megabytes * 1e6:
            raise CourseError(
                f"The download is refused: with the zips in it, it unpacks to over "
                f"{limits.megabytes:,} MB."
            )
    return hand_ins


def _refuse_the_wrong_download(
    course: Course,
    assignment: str,
    download: Download,
    hand_ins: dict[Sender, Unpacked],
    path: Path,
) -> None:
    if not hand_ins:
        reasons = [f"  {file}: {reason}" for file, reason in download.left[:10]]
        raise CourseError("\n".join(map(printable, [f"{path} holds no hand-in.", *reasons])))
    titles = Counter(title for hand_in in hand_ins.values() for title in set(hand_in.notebooks))
    for other in course.assignments():
        if titles[other] > max(1, len(hand_ins) / 2, 2 * titles[assignment]):
            raise CourseError(
                f"{path} seems to hold the hand-ins of {other}, not of {assignment}: "
                f"{titles[other]} of its {len(hand_ins)} have {other}.ipynb."
            )


Plan = dict[str, tuple[str, Receipt]]  # by owner: what becomes of the files, and their receipt


def _plan(
    book: Gradebook,
    assignment: str,
    path: Path,
    download: Download,
    files: dict[Sender, Path],
    learned: Learned,
    force: bool,
) -> Plan:
    """Hand-ins that are about to change are held, so that a kill leaves no mark that is wrong."""
    course, clock, plan = book.course, Clock.of(book.course), {}
    from_lms = any(sender.lms for sender in files)
    alone = len(files) == 1 and not from_lms
    made, archive = now(), digest({"": path}) if path.is_file() else ""
    if from_lms and path.is_file():  # A student's own file bears any date that they give it.
        made = min(made, saved_at(path))
    for sender, work in files.items():
        owner = learned.owners[sender]
        held = hand_in_of(course, assignment, owner, learned.receipts)
        same = held.folder.is_dir() and same_work(held.folder, work)
        shelf = [] if same else (course.collected / owner / assignment).glob("[!.]*")
        shelved = any(same_work(kept, work) for kept in shelf)
        new = Arrival(download.deliveries[sender], made, archive, alone, same, shelved, force)
        plan[owner] = decide(held, new, learned.listing(owner), clock)
        if plan[owner][0] in (NEW, REPLACED):
            save_receipt(book, assignment, owner, held.receipt.noting(hold=Hold.INTERRUPTED))
    return plan


def _store_all(
    book: Gradebook, assignment: str, works: dict[str, Unpacked], plan: Plan, learned: Learned
) -> dict[str, Path | None]:
    """Gives the place where each owner's other hand-in is now kept."""
    course, clock = book.course, Clock.of(book.course)
    places: dict[str, Path | None] = {}
    with book.transaction():
        for owner, (outcome, receipt) in plan.items():
            hand_in, new = hand_in_of(course, assignment, owner, {owner: receipt}), works[owner]
            if outcome == OLDER:
                places[owner] = set_aside(new.folder, course.collected / owner / assignment)
            elif outcome != UNCHANGED:
                stamp(new.folder, receipt.attempt.time)
                places[owner] = store(course, assignment, owner, new.folder)
            elif receipt.attempt.time != learned.receipts[owner].attempt.time:
                stamp(hand_in.folder, receipt.attempt.time)
            learned.receipts[owner] = as_listed(hand_in, learned.listing(owner), clock)
            save_receipt(book, assignment, owner, learned.receipts[owner])
    return places


def _account(
    course: Course,
    download: Download,
    works: dict[str, Unpacked],
    plan: Plan,
    places: dict[str, Path | None],
) -> list[str]:
    lines = [
        *listing("Taken", [f"{who}: {file}" for who, work in works.items() for file in work.taken]),
        *listing("Left", [f"{file}: {reason}" for file, reason in sorted(download.left)]),
    ]
    for outcome, title in (
        (REPLACED, "Replaced; the earlier hand-in is kept"),
        (OLDER, "Older than the hand-in already collected; set aside, unless you give --force"),
    ):
        kept = [(who, places[who]) for who in works if plan[who][0] == outcome]
        lines += listing(title, [f"{who}: {p.relative_to(course.root)}" for who, p in kept if p])
    return lines + listing("No notebook", [who for who in works if not works[who].notebooks])


def _against_the_sheet(learned: Learned) -> list[str]:
    receipts = {owner: learned.receipts[owner] for owner in sorted(learned.owners.values())}
    present = {id for owner, receipt in receipts.items() for id in (owner, *receipt.members)}
    drafts = [owner for owner, receipt in receipts.items() if receipt.draft]
    absent = [str(row) for id, row in learned.rows.items() if id not in present]
    return [
        *listing("Still a draft in Moodle, taken all the same", drafts),
        *listing("Not in the worksheet", [o for o in receipts if not learned.listing(o)]),
        *listing("Nothing in this download", absent),
    ]


def _held(assignment: str, learned: Learned) -> list[str]:
    holds = {owner: receipt.attempt.hold for owner, receipt in learned.receipts.items()}
    return listing(
        f"Held back; for the next step: course status {assignment}",
        [f"{owner}: {HOLDS[hold]}" for owner, hold in sorted(holds.items()) if hold],
    )


def _untimed(book: Gradebook, assignment: str, learned: Learned, clock: Clock) -> list[str]:
    if not clock.zone and any(row.listing.time for row in learned.rows.values()):
        return [
            "The worksheet's times name no time zone. For late penalties, set "
            f"c.Classroom.timezone in {CONFIG_FILE} and collect again."
        ]
    owners = learned.owners.values() if Deadlines(book, assignment).due else []
    hand_ins = (hand_in_of(book.course, assignment, owner, learned.receipts) for owner in owners)
    untimed = sum(not hand_in.time for hand_in in hand_ins)
    return [
        f"{assignment} has a due date, but no time is known for {count(untimed, 'hand-in')}. "
        "Times come from Moodle's worksheet (--worksheet), or from: course accept --at"
    ] * bool(untimed)
