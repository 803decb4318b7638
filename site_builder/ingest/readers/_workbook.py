"""The zip archive that an Excel file is: its limits, and the links that openpyxl leaves out when it streams."""

import posixpath
import re
from xml.etree import ElementTree
from xml.parsers import expat
from zipfile import ZipFile

from site_builder.ingest.readers.base import too_deep
from site_builder.model import limits
from site_builder.model.errors import refusal
from site_builder.runtime.files import too_large

_LINK_FORMULA = re.compile(r'HYPERLINK\(\s*"(?P<url>[^"]+)"\s*[,;)]', re.I)


def check(archive: ZipFile, name: str) -> None:
    """zipfile never unpacks more of a part than the archive declares, so those sizes can be trusted."""
    parts = [part for part in archive.infolist() if not part.filename.startswith("xl/media/")]
    is_huge_picture = any(part.file_size > limits.WORKBOOK_BYTES for part in archive.infolist())
    if is_huge_picture or sum(part.file_size for part in parts) > limits.WORKBOOK_BYTES:
        raise too_large(name, limits.WORKBOOK_BYTES, "Unzipped, the workbook")
    for part in parts:
        if part.filename.endswith((".xml", ".rels")) and part.file_size:
            _check_xml(archive.read(part), name)


def _check_xml(data: bytes, name: str) -> None:
    depth = 0

    def enter(*_: object) -> None:
        nonlocal depth
        depth += 1
        if depth > limits.NESTING:
            raise too_deep(name, None)

    def leave(_: str) -> None:
        nonlocal depth
        depth -= 1

    def refuse_entity(*_: object) -> None:
        raise refusal("XML that declares entities is not read", "Save the workbook again.", name)

    parser = expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler, parser.EntityDeclHandler = enter, leave, refuse_entity
    parser.Parse(data, True)


def links_in(archive: ZipFile, sheet_path: str) -> dict[str, str]:
    """The addresses behind a sheet's cells, by names like "B2"."""
    data = archive.read(sheet_path)
    if b"hyperlink" not in data and b"HYPERLINK" not in data:
        return {}
    targets = _targets(archive, sheet_path)
    links = {}
    for _, element in ElementTree.iterparse(archive.open(sheet_path)):
        tag = element.tag.rpartition("}")[2]
        if tag == "c" and (formula := _LINK_FORMULA.match(element.findtext("{*}f", ""))):
            links[element.get("r", "")] = formula["url"]
        elif tag == "hyperlink":
            id = next((value for key, value in element.items() if key.endswith("}id")), "")
            if id in targets:
                links[element.get("ref", "").partition(":")[0]] = targets[id]
        elif tag == "row":
            element.clear()
    return links


def _targets(archive: ZipFile, sheet_path: str) -> dict[str, str]:
    folder, file = posixpath.split(sheet_path)
    try:
        relations = ElementTree.fromstring(archive.read(f"{folder}/_rels/{file}.rels"))
    except KeyError:
        return {}
    return {relation.get("Id", ""): relation.get("Target", "") for relation in relations}
