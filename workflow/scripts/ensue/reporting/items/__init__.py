"""The files of an item audit: its tables, its summary, and the workbook for the writers."""
