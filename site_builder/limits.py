"""These bounds on input are far above real use. docs/limits.md lists them."""

MB = 1024 * 1024

DUMP_BYTES = 400 * MB
MARKUP_BYTES = 20 * MB  # HTML and Markdown are parsed into a tree, which takes far more memory than the text.
YAML_BYTES = 100 * MB
WORKBOOK_BYTES = 100 * MB  # The XML within an Excel file.
WORKBOOK_ROWS = 2_000_000
CONTENT_FILE_BYTES = 4 * MB
ATTACHMENT_BYTES = 100 * MB
REPLY_BYTES = 32 * MB
DESK_REQUEST_BYTES = 4 * MB
TITLE_CHARS = 2_000
FIELD_CHARS = 100_000
NAME_CHARS = 100  # Of an editor who signs a note.
AUTHORS_CHARS = 500_000
LIST_ITEMS = 20_000
NESTING = 100
HTML_NESTING = 1_000
FORMULA_CHARS = 2_000
QUERY_CHARS = 10_000
PHRASE_WORDS = 12
OWN_KEYS = 50  # An entry brings no more than these.
OWN_KEY_CHARS = 60
OWN_VALUE_CHARS = 5000
