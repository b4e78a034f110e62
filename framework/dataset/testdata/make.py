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
