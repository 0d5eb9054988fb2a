"""Three sample documents. Their companies, figures and standard are made up."""

from pathlib import Path

from ibid.demo.samples import annual_report_en, annual_report_zh, standard

QUESTIONS = (
    "示例电气2024年的营收是多少？",
    "What was Example Pumps' capex in FY2024?",
    "Q/SLDQ 001 第5.2.1条",
)
ORGANISATION, ITEMS = "Example Pumps", ["revenue", "operating_margin", "free_cash_flow"]
MEMO = "Example Pumps' net sales rose 6.4% to $12.5 billion in FY2024. Capex was $1.3 billion."


def write_samples(folder: Path) -> list[Path]:
    folder.mkdir(parents=True, exist_ok=True)
    writers = {
        "示例电气_2024年报.pdf": annual_report_zh,
        "example-pumps-2024.pdf": annual_report_en,
        "Q-SLDQ-001-2024.pdf": standard,
    }
    for name, write in writers.items():
        write(folder / name)
    return [folder / name for name in writers]
