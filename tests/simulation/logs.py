"""Logs in the formats of nvidia-smi and s-tui."""

from datetime import datetime, timedelta

IDLE = {
    "name": "Fake GeForce",
    "temperature.gpu": "35",
    "power.draw [W]": "20.15 W",
    "power.limit [W]": "320.00 W",
    "clocks.current.sm [MHz]": "210 MHz",
    "clocks.max.sm [MHz]": "2100 MHz",
    "pstate": "P8",
    "utilization.gpu [%]": "0 %",
    "clocks_event_reasons.active": "0x0000000000000001",
}
LOAD = IDLE | {
    "temperature.gpu": "68",
    "power.draw [W]": "315.52 W",
    "clocks.current.sm [MHz]": "1850 MHz",
    "pstate": "P2",
    "utilization.gpu [%]": "100 %",
    "clocks_event_reasons.active": "0x0000000000000004",
}
STUCK = IDLE | {
    "temperature.gpu": "39",
    "power.draw [W]": "31.00 W",
    "utilization.gpu [%]": "100 %",
}


def nvidia_rows(*loads, idle=IDLE):
    """The header and the rows of a GPU for each load: 10 s idle, 20 s loaded, 10 s idle."""
    rows = [["timestamp", "index", *idle]]
    for second in range(40):
        time = datetime(2026, 3, 1, 23, 59, 45) + timedelta(seconds=second)
        for index, load in enumerate(loads):
            cells = load if 10 <= second < 30 else idle
            rows.append([f"{time:%Y/%m/%d %H:%M:%S}.125", str(index), *cells.values()])
    return rows


def as_text(rows, separator=", "):
    return "".join(separator.join(row) + "\n" for row in rows)


def stui_text(load_mhz):
    rows = [["Time", "Frequency:Avg", "Temp:Package id 0", "Util:Avg", "Power:package-0"]]
    for second in range(30):
        cells = (load_mhz, 41 + second, 100.0, 64.5) if second >= 10 else (800, 35, 1.5, 4.2)
        rows.append([f"2026-03-01_10:00:{second:02}", *map(str, cells)])
    return as_text(rows, ",")
