"""Writes the binary fixtures. Needs pandas, SciPy, pyarrow and openpyxl."""
import datetime
import decimal

import numpy as np
import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import scipy.io

A, B = [1.5, -2.25, 1234.5, 0.125], [10, 40, 20, 30]
X = np.array([A, B]).T
DAYS = pd.date_range("2024-01-30", periods=4)
table = pd.DataFrame({"a": A, "b": B}, index=DAYS.rename("date"))

table.to_parquet("plain.parquet")
table.rename_axis(None).tz_localize("UTC").to_parquet("index.parquet", compression="zstd", data_page_version="2.0")
pq.write_table(pa.Table.from_pandas(table), "int96.parquet", use_deprecated_int96_timestamps=True, row_group_size=3)
pq.write_table(pa.table({
    "date": pa.array(DAYS.date),
    "decimal": pa.array([decimal.Decimal(str(a)) for a in A], pa.decimal128(9, 3)),
    "half": pa.array(np.array([1.5, -2.25, 3, 0.125], "f2")),
    "null": pa.array([1, None, -3, 4], pa.int8()),
    "unsigned": pa.array([4_000_000_000, 1, 2, 3], pa.uint32()),
    "flag": [True, False, False, True],
    "list": [[1], [2], [], [3]],
}), "types.parquet", store_schema=False)

np.save("plain.npy", X)
np.save("fortran.npy", np.asfortranarray(X).astype(">f4"))
np.save("sequences.npy", np.stack([X[:2], X[2:]]))
np.save("objects.npy", np.array([{}, {}]))
np.savez_compressed("named.npz", x=X.T, names=["a", "b"], fs=250)
np.savez("two.npz", first=X, second=X.astype("i2"))

scipy.io.savemat("plain.mat", {"x": X, "note": "text", "z": 1j})
trials = np.empty(2, object)
trials[:] = [X[:3].T, X[3:].T]
labels = np.array(["a", "b"], object)
scipy.io.savemat("nested.mat", {"s": {"eeg": {"trial": trials, "label": labels, "fsample": 250}}}, do_compression=True)

for name, epoch in ("plain.xlsx", openpyxl.utils.datetime.WINDOWS_EPOCH), ("1904.xlsx", openpyxl.utils.datetime.MAC_EPOCH):
    book = openpyxl.Workbook()
    book.epoch = epoch
    book.active["A1"] = "Read me"
    sheet = book.create_sheet("Data")
    for row in [None, "A title"], [], [None, "day", "a", "b"], *([None, d.date(), a, b] for d, a, b in zip(DAYS, A, B)):
        sheet.append(row)
    sheet["C4"].number_format = "0"
    other = book.create_sheet("Hours")
    for row in ["Date", "Time", "a"], *([DAYS[0].date(), datetime.time(k), a] for k, a in enumerate(A)):
        other.append(row)
    faulty = book.create_sheet("Faulty")
    for row in ["a", "b"], [1, 2], [3, "#DIV/0!"], [5, 1]:
        faulty.append(row)
    book.save(name)

# Typed times. Each column of periods.parquet holds the periods of the same four moments.
tokyo = table.tz_localize("Asia/Tokyo")
tokyo.to_parquet("zone.parquet")
hours = pd.date_range("2024-03-30 23:00", periods=3, freq="h", tz="Europe/Berlin")
pq.write_table(pa.table({"at": pa.array(hours), "a": A[:3]}).replace_schema_metadata(), "arrow.parquet")
ticks = pd.to_timedelta([0, 4, 8, 12], "ms")
table.set_axis(ticks).to_parquet("elapsed.parquet")
pq.write_table(pa.table({"lap": pa.array([0, 2, 4, 6], pa.duration("s")), "a": A}), "seconds.parquet")
moments = pd.DatetimeIndex(["1969-02-07 05:00", "2024-01-31 23:00", "2024-04-01", "2024-12-30"])
periods = {freq: moments.to_period(freq) for freq in ["h", "D", "W", "W-WED", "M", "Q", "Q-MAR", "Y", "Y-JUN"]}
starts = {"start " + freq: p.start_time for freq, p in periods.items()}
pd.DataFrame(periods | starts).to_parquet("periods.parquet", write_statistics=False)
wide = table.assign(sold=DAYS[::-1]).rename_axis("day")
wide.set_axis(pd.MultiIndex.from_tuples([("Close", "A"), ("Close", "7"), ("date", "")]), axis=1).to_parquet("levels.parquet")
sparse = np.zeros((150_000, 20), "i1")
sparse[np.arange(20) * 7001, np.arange(20)] = 1
pd.DataFrame(sparse).rename(columns=str).to_parquet("sparse.parquet", row_group_size=10**6, compression="zstd")

np.savez("objects.npz", data=X.astype(object), coef=np.eye(2))
np.savez("timed.npz", data=X.T, t=[0, 0.004, 0.008, 0.016], names=np.array([b"a", b"b"]))
np.savez("dated.npz", days=DAYS.values.astype("M8[D]"), x=A)
np.save("records.npy", np.rec.fromarrays([DAYS.values, A, np.array(B, ">i2"), list("wxyz")], names="date,a,b,word"))
scipy.io.savemat("complex.mat", {"x": X * 1j, "pos": np.eye(2)})
scipy.io.savemat("datenum.mat", {"time": 739281.0 + np.arange(4), "x": X})

book = openpyxl.Workbook()
book.epoch = openpyxl.utils.datetime.MAC_EPOCH
book.remove(book.active)
clocks = [datetime.time(22 + k % 2, 30) for k in range(4)]
spans = [datetime.timedelta(hours=12 * k) for k in range(4)]
for title, columns in {
    "Short": {"when": (DAYS.date, "d-mmm"), "a": (A, '0.0 "days"'), "b": (B, "[Red]0.00E+00"), "note": ('"x"y', "@")},
    "German": {"when": (DAYS.date, "[$-407]d. mmmm yyyy"), "a": (A, "General"), "b": (B, r"0\m")},
    "Slept": {"when": (DAYS.date, "yyyy"), "slept": (spans[::-1], "[hh]:mm"), "bed": (clocks, "h:mm AM/PM")},
    "Elapsed": {"run": (spans, "[h]:mm:ss.0"), "a": (A, "General")},
}.items():
    sheet = book.create_sheet(title)
    for j, (name, (values, code)) in enumerate(columns.items(), 1):
        sheet.cell(1, j, name)
        for i, value in enumerate(values, 2):
            sheet.cell(i, j, value).number_format = code
book.save("formats.xlsx")
