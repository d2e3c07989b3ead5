"""`lifelex show --json`: one pattern's rows, for scripts."""

import json

from lifecore import Analysis
from lifelex.batch.schedule import row_of
from lifelex.batch.task import result_of
from lifelex.lexicon.objects import object_name
from lifelex.sources.collections import Item
from lifelex.sources.lookup import Found
from lifelex.tables.row_types import KEY


def json_of(found: Found, analysis: Analysis) -> str:
    """The columns of `patterns`, with its `census` and `mechanism` less their keys."""
    key = found.source, found.name, found.diagram
    result = result_of(analysis, wants_certificate=False)
    row = row_of(
        Item(*key, found.description, found.pattern, file=found.file, place=found.place), result
    )
    census = [
        {name: value for name, value in kind._asdict().items() if name not in KEY}
        | {"object": object_name(kind.apgcode, found.pattern.rule)}
        for kind in result.census
    ]
    mechanism = analysis.mechanism
    return json.dumps(
        row._asdict() | {"census": census, "mechanism": mechanism and vars(mechanism)}
    )
