import io

import openpyxl


def workbook(*merged, **sheets):
    """An Excel file with these rows under each title, after an empty sheet. Ranges are merged."""
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
        for cells in merged:
            sheet.merge_cells(cells)
    book.save(stream)
    return io.BytesIO(stream.getvalue())
