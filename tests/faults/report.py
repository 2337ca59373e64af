"""A run's figures."""

from collections import Counter

from engine.record import read_record


def figures(outcome):
    seats = [seat for table in outcome.tables for seat in table.seats]
    orders = [(seat, order) for seat in seats for order in seat.orders]
    mails = [mail for seat in seats for mail in seat.mails]
    records = [read_record(table.export) for table in outcome.tables]
    entries = Counter(entry.kind for record in records for entry in record.entries)
    on_the_dot = [seat.was_taken(order) for seat, order in orders if order.deadline]
    taken = sum(seat.was_taken(order) for seat, order in orders)
    return {
        "seconds": round(outcome.seconds),
        "games": len(records),
        "games ended": sum(bool(record.winners) for record in records),
        "players": len(seats),
        "faults": outcome.faults.total(),
        "faults before the last game ended": outcome.faults_in_play,
        **{f"  {kind}": times for kind, times in sorted(outcome.faults.items())},
        "decisions": entries.total(),
        **{f"  answered {way}": times for way, times in sorted(outcome.ways.items())},
        "  defaulted": entries["default"],
        "orders": len(orders),
        "  taken": taken,
        "  not taken": len(orders) - taken,
        "  at the deadline, and taken": sum(on_the_dot),
        "  at the deadline, and refused": len(on_the_dot) - sum(on_the_dot),
        "mails": len(mails),
        "  repeats": len(mails) - len({mail.message_id for mail in mails}),
        "breaches": len(outcome.breaches),
    }
