"""Read a picture as its reader would."""

from xml.etree import ElementTree


def texts(picture):
    return [node.text or "" for node in ElementTree.fromstring(picture).findall(".//{*}text")]
