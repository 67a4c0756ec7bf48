"""Reads standard input with Python's own parser for a format, and prints what that saw as {"content": ...}.

A table is a list of rows by heading. XML and HTML are a flat list of elements, each with its path, attributes and text.
"""
import csv
import io
import json
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree


def xml_elements(element, above=""):
    path = f"{above}/{element.tag}"
    yield {"path": path, "attributes": element.attrib, "text": element.text or ""}
    for child in element:
        yield from xml_elements(child, path)


class Page(HTMLParser):
    def __init__(self):
        super().__init__()
        self.elements = []
        self.unclosed = []

    def handle_starttag(self, tag, attrs):
        self.elements.append({"path": tag, "attributes": dict(attrs), "text": ""})
        if tag == "br":
            self.handle_data("\n")
        elif tag != "meta":
            self.unclosed.append(self.elements[-1])

    def handle_endtag(self, tag):
        if self.unclosed.pop()["path"] != tag:
            raise ValueError(f"</{tag}> closes another element")

    def handle_data(self, data):
        for element in self.unclosed:
            element["text"] += data


def read(kind, data):
    if kind == "xml":
        return list(xml_elements(ElementTree.fromstring(data)))
    if kind == "csv":
        return list(csv.DictReader(io.StringIO(data.decode("utf-8-sig"), newline=""), strict=True))
    if kind == "json":
        return json.loads(data.decode())
    page = Page()
    page.feed(data.decode())
    return page.elements


json.dump({"content": read(sys.argv[1], sys.stdin.buffer.read())}, sys.stdout)
