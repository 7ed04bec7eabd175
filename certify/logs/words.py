"""The monitor's findings as answers to the owner's questions, for the terminal and the page."""

import shlex
from collections.abc import Mapping
from fractions import Fraction
from pathlib import Path

from certify.kernel.logs.values import Alarm, LogColumns, MonitorCertificate, Window
from certify.logs.columns import option_name
from certify.logs.findings import Findings
from certify.logs.settings import number_text, range_text
from certify.model.numbers import decimal_text, to_decimal
from certify.pages.page import Block, Bullets, Command, Paragraph, Section
from certify.pages.text import sections_text
from certify.pages.words import at_least, counted, printable

_LISTED = 20


def about(value: Fraction | float, digits: int = 3) -> str:
    return decimal_text(Fraction(to_decimal(Fraction(value), digits)), digits)


def percent(chance: Fraction) -> str:
    return number_text(100 * chance) + "%"


def _after(alarm: Alarm) -> Window:
    """The window that raised the alarm was picked for being low, so all pulls since tell more."""
    return alarm.since if alarm.since.average < alarm.level else alarm.later


def fall_text(alarm: Alarm) -> str:
    before, after = alarm.earlier.average, _after(alarm).average
    digits = next((n for n in range(2, 9) if about(before, n) != about(after, n)), 9)
    return f"from about {about(before, digits)} to about {about(after, digits)}"


def cost(alarm: Alarm) -> Fraction:
    """How much less the arm's pulls since the fall have paid than at its earlier average."""
    return alarm.since.pulls * alarm.earlier.average - alarm.since.total


def row_text(findings: Findings, row: int) -> str:
    time, column = findings.times[row], findings.certificate.log.columns.time
    if time is None or time == str(row):
        return f"row {row:,}"
    return f"{time} (row {row:,})" if findings.has_dates else f"{column} {time} (row {row:,})"


def headline(findings: Findings) -> str:
    alarms, regret = findings.certificate.alarms, findings.certificate.regret
    if alarms:
        first = f"{alarms[0].arm} turned: its average reward fell {fall_text(alarms[0])}."
        more = f"{len(alarms):,} arms turned. First, arm " if alarms[1:] else "Arm "
        return "Alarm. " + more + first
    if findings.exceeds_regret:
        return "Alarm. No arm is shown to have turned, but the regret is above what you allow."
    lost = regret is not None and regret.at_least > 0
    but = ", but the learner has lost reward." if lost else ". That is not safety."
    return "No alarm. No arm is shown to have turned" + but


def cost_text(alarm: Alarm) -> str:
    since, before = alarm.since, about(alarm.earlier.average)
    pulls = f"Since then the learner has pulled it {counted(since.pulls, 'time')}"
    if cost(alarm) <= 0:
        return f"{pulls}. It has recovered: those pulls averaged {about(since.average)}."
    return (
        f"{pulls}, and earned about {about(cost(alarm))} less than at its earlier average of "
        f"{before}. That is an estimate, and leaves out what the learner lost on other arms."
    )


def _alarm_list(findings: Findings) -> list[Block]:
    alarms = findings.certificate.alarms
    items = [
        f"Arm {alarm.arm} fell {fall_text(alarm)} around "
        f"{row_text(findings, alarm.later.first_row)}, proved by row {alarm.row:,}. That has cost "
        f"about {about(max(cost(alarm), Fraction(0)))}."
        for alarm in alarms[:_LISTED]
    ]
    rest = f" The certificate has {len(alarms) - _LISTED:,} more." * (len(alarms) > _LISTED)
    meaning = "A cost estimates how much less the arm has paid since than at its earlier average."
    return [Bullets(items), Paragraph(meaning + rest)]


def _alarm_sections(findings: Findings) -> list[Section]:
    alarms = findings.certificate.alarms
    sure = (
        f"The chance of any false alarm is at most {percent(findings.certificate.delta)}, however "
        "often you check this log as it grows. An alarm proves a fall, not its cause: a change of "
        "season or audience looks like a trap."
    )
    if alarms[1:]:
        answers = [Section("Which, when, and at what cost?", _alarm_list(findings))]
    else:
        start, proof = (row_text(findings, r) for r in (alarms[0].later.first_row, alarms[0].row))
        answers = [
            Section("When?", [Paragraph(f"Around {start}. The proof was complete at {proof}.")]),
            Section("What has it cost?", [Paragraph(cost_text(alarms[0]))]),
        ]
    return [*answers, Section("How sure is this?", [Paragraph(sure)])]


def _silence(certificate: MonitorCertificate) -> Section:
    text = (
        "A small or recent fall takes more rows to prove. And an opponent who steers the learner "
        "from the first round moves no mean, so it raises no alarm."
    )
    if certificate.regret is None:
        text += " The regret would show that: log each draw's chance in a column `propensity`."
    return Section("What could this miss?", [Paragraph(text)])


def regret_text(certificate: MonitorCertificate) -> str:
    regret = certificate.regret
    if regret is None or regret.at_least <= 0:
        return "The log does not prove that any one arm would have paid more than the learner got."
    return (
        f"Always playing arm {regret.arm} would have paid at least {at_least(regret.at_least, 4)} "
        f"more in all, or {at_least(regret.at_least / certificate.rows, 3)} per row, had the other "
        "side acted as it did."
    )


def _regret_section(findings: Findings) -> Section:
    certificate, allowed = findings.certificate, findings.allowed_regret
    text = regret_text(certificate)
    if allowed is not None:
        proved = "is proved" if findings.exceeds_regret else "is not proved"
        text += (
            f" The regret {proved} to be above the {number_text(allowed)} per row that you allow."
        )
    if certificate.regret and certificate.regret.at_least > 0:
        text += (
            f" If the logged chances are the true ones, the risk that this or an alarm is false is "
            f"at most {percent(certificate.delta)}. Steering causes regret, but so does exploring."
        )
    return Section("Is the learner losing reward?", [Paragraph(text)])


def command(job: str, path: Path | None, options: Mapping[str, str], output: str) -> Command:
    """The shell's command for a file, and Python's call for a table in memory."""
    if path is None:
        arguments = (f"{key}={value!r}" for key, value in {**options, "output": output}.items())
        return Command(f"certify.{job}(log, {', '.join(arguments)})")
    flags = (f"{option_name(key, True)}={value}" for key, value in options.items())
    name = f"./{path}" if str(path).startswith("-") else str(path)
    return Command(shlex.join(["certify", job, name, *flags, "-o", output]))


def _next_steps(findings: Findings, on_page: bool) -> Section:
    path, options = findings.path, findings.options
    ask = "Ask what changed at that time. " * bool(findings.certificate.alarms)
    blocks: list[Block] = [
        Paragraph(
            f"{ask}To learn what an opponent could take from this learner, and what would stop it, "
            "write the game down from this log:"
        ),
        command("fit", path, {k: v for k, v in options.items() if k != "propensity"}, "game.yaml"),
    ]
    if not on_page:
        blocks += [
            Paragraph("For a page that plots each arm over time, and holds the proof:"),
            command("monitor", path, options, "monitor.html"),
        ]
    return Section("What next?", blocks)


def columns_text(columns: LogColumns) -> str:
    used = ", ".join(f"{role} `{name}`" for role, name in vars(columns).items() if name is not None)
    order = "No time column is used, so the rows are assumed to be in order, oldest first."
    return f"Columns: {used}. " + (
        order if columns.time is None else "Rows count in order of time."
    )


def size_text(findings: Findings) -> str:
    rows, times = findings.certificate.rows, findings.times
    span = f", from {times[1]} to {times[rows]}" if findings.has_dates else ""
    return f"{counted(rows, 'row')} of {counted(findings.arms, 'arm')}{span}"


def answers(findings: Findings, on_page: bool) -> list[Section]:
    certificate = findings.certificate
    sections = _alarm_sections(findings) if certificate.alarms else [_silence(certificate)]
    if certificate.regret:
        sections.append(_regret_section(findings))
    return [*sections, _next_steps(findings, on_page)]


def reading_section(findings: Findings) -> Section:
    certificate = findings.certificate
    text = (
        f"{size_text(findings)}. {columns_text(certificate.log.columns)} Rewards are taken to lie "
        f"in {range_text(certificate.range)}, with delta = {number_text(certificate.delta)}."
    )
    return Section("What was read", [Paragraph(text)])


def monitor_text(findings: Findings) -> str:
    sections = [*answers(findings, on_page=False), reading_section(findings)]
    return f"{printable(headline(findings))}\n\n{sections_text(sections)}"


def claim_text(alarm: Alarm) -> str:
    """Exactly what the kernel proved."""
    earlier, later = (
        f"rows {w.first_row:,} to {w.last_row:,}" for w in (alarm.earlier, alarm.later)
    )
    subject = f"The mean reward of arm {alarm.arm}"
    if alarm.earlier.bet is None:
        return f"{subject} was higher in {earlier} than in {later}."
    level = number_text(alarm.level)
    return f"{subject} was above {level} in {earlier}, and below it in {later}."


def proved_lines(certificate: MonitorCertificate) -> list[str]:
    """What `verify` lists once the kernel has accepted the certificate."""
    lines = [
        f"The log has the stated digest, and {counted(certificate.rows, 'row')}. "
        + columns_text(certificate.log.columns),
        f"If rewards can only lie in {range_text(certificate.range)}, the chance that any claim "
        f"below is false is at most {number_text(certificate.delta)}.",
        *map(claim_text, certificate.alarms),
    ]
    if certificate.regret:
        lines.append(
            f"If the propensities are true, the regret against arm {certificate.regret.arm} is at "
            f"least {at_least(certificate.regret.at_least)}."
        )
    lines.append("Nothing is claimed of an arm without an alarm.")
    return [printable(line) for line in lines]
