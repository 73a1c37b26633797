"""All of a server's games have their stylesheets in the page at once."""

from tests.source import ROOT

SHEETS = {path.parent.name: path for path in (ROOT / "api/web/games").glob("*/board.css")}
MATCHING = """(text) => {
    const sheet = new CSSStyleSheet();
    sheet.replaceSync(text);
    const selectors = (rules) => [...rules].flatMap(
        (rule) => rule.selectorText ?? selectors(rule.cssRules ?? []));
    return selectors(sheet.cssRules).filter((selector) => document.querySelector(selector));
}"""


def test_a_board_is_styled_by_no_other_games_sheet(visitor):
    for game in sorted(SHEETS.keys() - {"kit"}):
        visitor.sit_down(game)
        visitor.page.locator(f".board.{game}").wait_for()
        styling = {
            name
            for name, path in SHEETS.items()
            if visitor.page.evaluate(MATCHING, path.read_text())
        }
        assert styling == {game}
