"""Saves the same documents in each input format, as other libraries write it."""

import csv
import html
import io
import json
from xml.sax.saxutils import escape

import pandas

DOCUMENTS = {
    "acme": [
        ("heading", "Acme buys Beta"),
        (
            "paragraph",
            "Shares rose on Monday after the board of Acme & Sons approved a plan that its rivals "
            "had called unlikely for years. Zoë Ward didn't comment.",
        ),
    ],
    "rules": [
        ("paragraph", "Tenants must not:"),
        ("item", "keep pets"),
        ("item", "paint the walls"),
        ("paragraph", "The landlord inspects the flat in May."),
    ],
    "review": [("paragraph", 'The baker sold "rye", then closed; we left.')],
}
TABLES = ("csv", "tsv", "json", "jsonl", "xlsx", "parquet")


def to_text(blocks, heading=""):
    marks = {"heading": heading, "item": "- ", "paragraph": ""}
    return "\n\n".join(marks[kind] + text for kind, text in blocks)


def to_html(blocks):
    tags = {"heading": "<h1>{}</h1>", "item": "<ul><li>{}</ul>", "paragraph": "<p>{}"}
    body = "\n".join(tags[kind].format(html.escape(text)) for kind, text in blocks)
    head = "<title>We sell it</title><script>user.send('a form')</script><style>p {}</style>"
    return f"<!DOCTYPE html><head>{head}</head><nav>Go home</nav>{body}".encode()


def to_docx(blocks):
    import docx

    styles = {"heading": "Heading 1", "item": "List Bullet", "paragraph": None}
    document, stream = docx.Document(), io.BytesIO()
    for kind, text in blocks:
        document.add_paragraph(text, styles[kind])
    document.save(stream)
    return stream.getvalue()


def to_pdf(blocks, decorate=lambda *_: None, **options):
    from reportlab.lib.styles import getSampleStyleSheet
    from reportlab.platypus import Paragraph, SimpleDocTemplate

    styles, stream = getSampleStyleSheet(), io.BytesIO()
    story = [
        Paragraph(
            escape(text),
            styles["Heading1" if kind == "heading" else "BodyText"],
            bulletText="\u2022" if kind == "item" else None,
        )
        for kind, text in blocks
    ]
    SimpleDocTemplate(stream, **options).build(story, decorate, decorate)
    return stream.getvalue()


FILES = {
    "txt": lambda blocks: to_text(blocks).encode(),
    "md": lambda blocks: (
        f"---\ntitle: We sell it\n---\n{to_text(blocks, '# ')}\n\n```\nuser.send(it)\n```".encode()
    ),
    "html": to_html,
    "docx": to_docx,
    "pdf": to_pdf,
}


def to_table(suffix, rows):
    """Returns the file that pandas makes of a list of dictionaries."""
    table, stream = pandas.DataFrame(rows), io.BytesIO()
    if suffix in ("csv", "tsv"):
        table.to_csv(stream, sep="," if suffix == "csv" else "\t", index=False)
    elif suffix in ("json", "jsonl"):
        table.to_json(stream, orient="records", lines=suffix == "jsonl")
    elif suffix == "xlsx":
        table.to_excel(stream, index=False)
    else:
        table.to_parquet(stream)
    return stream.getvalue()


def to_csv(rows, delimiter=",", **options):
    stream = io.StringIO()
    csv.writer(stream, delimiter=delimiter, **options).writerows(rows)
    return stream.getvalue()


def to_jsonl(objects, end="\n"):
    return "".join(json.dumps(fields) + end for fields in objects)


def to_xlsx(**sheets):
    import openpyxl

    book, stream = openpyxl.Workbook(), io.BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(stream)
    return stream.getvalue()
