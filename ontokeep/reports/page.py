"""A report as one HTML page, which runs no script and loads nothing."""

from ontokeep.reports import drawing
from ontokeep.reports.findings import Findings, listed, raised, tally, verdict


def page(findings: Findings) -> str:
    import jinja2

    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("ontokeep.reports"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    templates.filters.update(number="{:,}".format, listed=listed, tally=tally)
    return templates.get_template("page.html").render(
        findings=findings,
        verdict=verdict(findings.health),
        raised=raised(findings.health),
        tree=drawing.tree(findings.ontology, findings.type_counts),
        charts=drawing.charts(findings.trend),
        chart_width=drawing.CHART_WIDTH,
        chart_height=drawing.CHART_HEIGHT,
    )
