"""Writes the workbooks in this folder, with openpyxl and XlsxWriter."""

from datetime import date, datetime, time, timedelta
from pathlib import Path

import openpyxl
import xlsxwriter

HERE = Path(__file__).parent
HEADER = ["tree", "plot", "size", "planted"]
ROWS = [
    ["Oak", "North", 1.125, date(1999, 12, 31)],
    ["Ash", "North", 2.5, date(2024, 2, 29)],
    ["Elm", "South", 3, date(1969, 7, 20)],
    ["Yew", "South", 4.25, date(2001, 1, 1)],
]


def layouts() -> None:
    """One table in every visible sheet, after a hidden sheet and an empty one."""
    book = xlsxwriter.Workbook(HERE / "layouts.xlsx", {"default_date_format": "dd/mm/yy"})

    def sheet(name, rows=(0, 1, 2, 3, 4), column=0, table=(HEADER, *ROWS)):
        own = book.add_worksheet(name)
        for row, cells in zip(rows, table, strict=True):
            own.write_row(row, column, cells)
        return own

    hidden = sheet("Hidden", (0, 1), table=(["secret"], [1]))
    book.add_worksheet("Empty")
    sheet("Plain").activate()
    hidden.hide()

    titled = sheet("Titled", (4, 5, 6, 8, 9), column=2)
    titled.merge_range("A1:F2", "Trees of the park")
    titled.write_row("A3", ["Exported", date(2024, 1, 31)])
    titled.write_row("C11", ["Total", None, 10.875])
    titled.write("C13", "Source: the gardener")
    titled.write("H7", "ask Jo")
    titled.write("XFD1048576", "far away")

    merged = sheet("Merged", (1, 3, 4, 5, 6))
    merged.merge_range("A1:A2", "tree")
    merged.merge_range("B1:D1", "Details")
    merged.merge_range("A3:D3", "Deciduous and other trees")
    merged.merge_range("B4:B5", "North")
    merged.merge_range("B6:B7", "South")

    sums = sheet("Sums", (0, 1, 2, 4, 5))
    sums.write_formula("C3", "=C2*2+0.25", None, 2.5)
    sums.write_row("A4", ["All trees", "North", "=SUBTOTAL(9,C2:C3)"])
    sums.write_formula("C7", "=SUM(C2:C6)", None, 14.5)

    columns = [{"header": name} for name in HEADER]
    columns[2]["total_function"] = "sum"
    options = {"data": ROWS, "columns": columns, "total_row": True}
    book.add_worksheet("Table").add_table("A1:D6", options)
    book.close()


def values(name: str, is_1904: bool) -> None:
    book = xlsxwriter.Workbook(HERE / name, {"date_1904": is_1904})
    sheet = book.add_worksheet("Values")
    sheet.write_row("A1", ["row", "value"])
    sheet.write_column("A2", range(8))
    moments = {
        "yyyy-mm-dd hh:mm": datetime(2024, 1, 31, 18, 0, 1),
        "d mmm yyyy": date(1969, 12, 31),
        "hh:mm": time(6, 30),
        "[h]:mm": timedelta(hours=36),
    }
    for row, (code, moment) in enumerate(moments.items(), 1):
        sheet.write(row, 1, moment, book.add_format({"num_format": code}))
    sheet.write("B6", True)
    sheet.write_formula("B7", "=1/0", None, "#DIV/0!")
    sheet.write_string("B8", " 007 ")
    sheet.write_formula("A9", "=A8+1", None, 7)
    sheet.write_formula("B9", "=A2*2", None, 0)
    # XlsxWriter saves 0 as the result, where it is given none.
    zeros = book.add_worksheet("Zeros")
    zeros.write_row("A1", ["size", "twice"])
    zeros.write_row("A2", [1, "=A2*2"])
    book.close()


def uncomputed() -> None:
    """openpyxl saves a formula with no result."""
    book = openpyxl.Workbook()
    for row in (["size", "twice"], [1, 2], [2, "=A3*2"]):
        book.active.append(row)
    book.save(HERE / "uncomputed.xlsx")


layouts()
values("1900.xlsx", False)
values("1904.xlsx", True)
uncomputed()
