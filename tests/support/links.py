"""Links that look as if they might hold credentials, and hold none."""

H = "https://files.example.org"
KEPT = [
    f"{H}/forum?id=B1a2C3d4E5f6G7h8J9&noteId=x1y2z3w4v5u6t7s8",
    *(f"{H}/a?key={key}" for key in ("example2020deep", "conf/abc/ExampleS20", "ABCD2345", "12345", "reefs")),
    *(f"{H}/a?{parameter}" for parameter in ("key=10.1000/xyz123", "key=US1234567B2", "signature=MS+1234")),
    f"{H}/a?searchKey=sepsis&citekey=a1b2c3d4e5f6g7h8i9&author=Example&keywords=token&sid=google&session=poster-3",
    f"{H}/record.uri?eid=2-s2.0-1&partnerID=40&md5=0f9e8d7c6b5a4f3e0f9e8d7c6b5a4f3e",
    f"{H}/citations?user=AbC1d2E3AAAAJ&hl=en&sp=12",
    f"{H}/@ada/tokens;v=2#secret",
    f"{H}:8443/@ada/a",
    "https://my-org.github.io/proxy",
    "https://www.example.com.au/a",
    "https://proxy.example.org/a",
    "https://open-edu.library.example.edu/a",
]
