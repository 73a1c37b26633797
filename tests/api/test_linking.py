import json
import subprocess
from graphlib import CycleError

import pytest

from drey.api.linking import linked_script, linked_styles

MODULES = {
    "main.js": """import {
  next,
  Tally,
} from "./parts/counter.js";
import { where } from "./parts/place.js";
const seen = [next(), new Tally().count, again(), where.split("/").slice(-2)];
function again() { return next(); }
const late = (name) => import(`./late/${name}.js`).then((it) => it.count, () => "missing");
Promise.all(["a", "a", "b"].map(late)).then((all) => console.log(JSON.stringify([seen, all])));
""",
    "parts/counter.js": """let count = 0;
export function next() { return ++count; }
export class Tally { count = count; }
""",
    "parts/place.js": """import { next } from "./counter.js";
const count = next();
export const where = `${import.meta.url}?${count}`;
""",
    "late/a.js": 'import { next } from "../parts/counter.js";\nexport const count = next();\n',
    "late/never.js": "throw new Error();\n",
    "package.json": '{"type": "module"}',
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return folder / next(iter(files))


def printed(script):
    return json.loads(subprocess.check_output(["node", script]))


def test_a_linked_script_does_alone_what_its_modules_do(tmp_path):
    entry = write(tmp_path / "apart", MODULES)
    linked = write(tmp_path / "alone", {"main.mjs": linked_script(entry)})
    assert printed(linked) == printed(entry)
    assert printed(entry) == [[2, 2, 3, ["parts", "place.js?1"]], [4, 4, "missing"]]


@pytest.mark.parametrize(
    "line",
    [
        "export let changing = 0;",
        "export default 1;",
        "export const { a, b } = {};",
        'import * as all from "./main.js";',
        'import { a as b } from "./other.js";',
        'import { readFile } from "node:fs";',
    ],
)
def test_what_would_change_its_meaning_is_refused_by_name(tmp_path, line):
    with pytest.raises(SyntaxError, match=r"main\.js cannot be joined") as refusal:
        linked_script(write(tmp_path, {"main.js": f"{line}\n", "other.js": ""}))
    assert line in str(refusal.value)


def test_modules_that_import_each_other_are_refused(tmp_path):
    files = {"a.js": 'import { b } from "./b.js";\n', "b.js": 'import { a } from "./a.js";\n'}
    with pytest.raises(CycleError):
        linked_script(write(tmp_path, files))


def test_imported_styles_keep_their_order(tmp_path):
    files = {
        "page.css": '@import "parts/a.css";\n@import "c.css";\n',
        "parts/a.css": '@import "b.css";\na {}',
        "parts/b.css": "b {}",
        "c.css": "c {}",
    }
    assert linked_styles(write(tmp_path, files)) == "b {}\na {}\nc {}\n"
