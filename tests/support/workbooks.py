import io

import openpyxl


def workbook(**sheets):
    """An Excel file with these rows under each title, after an empty sheet."""
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return io.BytesIO(stream.getvalue())
