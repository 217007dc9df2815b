"""The documentation of each code, which is the docstring of its rule."""

from doc_lsp.rules import build_failure, sphinx_warning, too_many_findings
from doc_lsp.rules.runner import HINT_RULES, PYTHON_RULES, RULES

EXPLANATIONS: dict[str, str] = {
    rule.CODE: rule.__doc__ or ""
    for rule in (*RULES, *PYTHON_RULES, *HINT_RULES, sphinx_warning, build_failure, too_many_findings)
}
