"""The page's checks, run under Node."""

import json
import subprocess

from tests.source import ROOT

WEB = ROOT / "api/web"


def node(*arguments, given=None):
    command = ["node", *map(str, arguments)]
    return subprocess.run(command, input=given, capture_output=True, encoding="utf-8")


def node_verdict(path, *key):
    return node(WEB / "check/verify.js", path, *key)


def evaluated(body, given):
    """What this function body returns. It has `given`, and `load` for a module of the page."""
    script = f"""
        import {{ json }} from "node:stream/consumers";
        const load = (name) => import(`{WEB.as_uri()}/${{name}}.js`);
        const evaluate = async (given) => {{ {body} }};
        console.log(JSON.stringify(await evaluate(await json(process.stdin))));
    """
    run = node("--input-type=module", "--eval", script, given=json.dumps(given))
    assert run.returncode == 0, run.stderr
    return json.loads(run.stdout)


def verdicts(cases):
    """For each piece of evidence, by its name."""
    body = 'const { check } = await load("check/check"); return Promise.all(given.map(check));'
    return dict(zip(cases, evaluated(body, list(cases.values())), strict=True))
