"""The samples' text."""

from pathlib import Path

from reportlab.platypus import PageBreak, Spacer

from ibid.demo.typesetting import paragraph, table, write_pdf

_ASSETS = [
    "货币资金",
    "交易性金融资产",
    "衍生金融资产",
    "应收票据",
    "应收账款",
    "应收款项融资",
    "预付款项",
    "应收利息",
    "应收股利",
    "其他应收款",
    "存货",
    "合同资产",
    "持有待售资产",
    "一年内到期的非流动资产",
    "其他流动资产",
    "债权投资",
    "其他债权投资",
    "长期应收款",
    "长期股权投资",
    "其他权益工具投资",
    "其他非流动金融资产",
    "投资性房地产",
    "固定资产",
    "在建工程",
    "生产性生物资产",
    "油气资产",
    "使用权资产",
    "无形资产",
    "开发支出",
    "商誉",
    "长期待摊费用",
    "递延所得税资产",
    "其他非流动资产",
]


def annual_report_zh(path: Path) -> None:
    cents = [
        (7_919_171 * (n + 3) ** 3 % 90_000_000_000, 6_700_417 * (n + 5) ** 3 % 80_000_000_000)
        for n in range(len(_ASSETS))
    ]
    totals = sum(now for now, _ in cents), sum(before for _, before in cents)
    assets = [
        f"{name}|{now / 100:,.2f}|{before / 100:,.2f}"
        for name, (now, before) in zip([*_ASSETS, "资产总计"], [*cents, totals], strict=True)
    ]
    key_figures = [
        "主要会计数据|2024年|2023年|增减(%)",
        "营业收入|8,642,975,310.27|7,531,864,209.18|14.75",
        "归属于上市公司股东的净利润|913,572,468.05|802,461,357.94|13.85",
        "经营活动产生的现金流量净额|1,204,816,325.60|1,311,902,744.31|-8.16",
    ]
    story = [
        Spacer(0, 200),
        paragraph("示例电气股份有限公司", 24, align=1),
        paragraph("2024年年度报告", 24, align=1),
        paragraph("公司简称：示例电气", align=1),
        paragraph("本文件是演示用的样例，其中的公司和数字均为虚构。", align=1),
        PageBreak(),
        paragraph("第一节 公司简介和主要财务指标", 15),
        paragraph("一、公司简介", 12),
        paragraph(
            "公司从事电流互感器、电压互感器和配电开关设备的研发、生产与销售，产品主要用于城市电网、轨道交通和海上风电场。"
        ),
        paragraph("二、主要会计数据", 12),
        paragraph("单位：元 币种：人民币", align=2),
        table(key_figures, [160, 110, 110, 60], ruled=True),
        PageBreak(),
        paragraph("第二节 管理层讨论与分析", 15),
        paragraph("一、经营情况", 12),
        paragraph(
            "报告期内，海上风电订单集中交付，带动销售增长。公司新建的第三条环氧浇注生产线于九月投产，互感器年产能由四十万台提高到五十五万台。"
        ),
        paragraph("二、风险因素", 12),
        paragraph(
            "铜材和硅钢片约占生产成本的六成。若原材料价格持续上涨，而产品售价不能同步调整，公司的毛利率将会下降。"
        ),
        paragraph("三、利润分配预案", 12),
        paragraph("董事会建议向全体股东每10股派发现金红利3.20元（含税），不送红股。"),
        PageBreak(),
        paragraph("第三节 财务报告", 15),
        paragraph("合并资产负债表", 12, align=1),
        paragraph("单位：元 币种：人民币", align=2),
        table(["项目|2024年12月31日|2023年12月31日", *assets], [180, 130, 130], ruled=True),
    ]
    write_pdf(path, "示例电气股份有限公司2024年年度报告", story)


def annual_report_en(path: Path) -> None:
    income = [
        "(In millions, except per share amounts)|2024|2023|2022",
        "Net sales|$ 12,486|$ 11,732|$ 10,958",
        "Cost of sales|7,614|7,305|6,921",
        "Selling, general and administrative|2,233|2,140|2,046",
        "Operating income|2,639|2,287|1,991",
        "Income tax expense|581|503|438",
        "Net income|$ 2,058|$ 1,784|$ 1,553",
        "Diluted earnings per share|$ 6.43|$ 5.51|$ 4.75",
    ]
    cash = [
        "(In millions)|2024|2023|2022",
        "Operating activities:|||",
        "Net income|$ 2,058|$ 1,784|$ 1,553",
        "Depreciation and amortization|612|588|541",
        "Net cash provided by operating activities|2,670|2,372|2,094",
        "Investing activities:|||",
        "Purchases of property, plant and equipment|(1,146)|(987)|(902)",
        "Acquisitions, net of cash acquired|(315)|—|(1,220)",
        "Net cash used in investing activities|(1,461)|(987)|(2,122)",
    ]
    widths = [230, 70, 70, 70]
    story = [
        Spacer(0, 200),
        paragraph("Example Pumps, Inc.", 24, align=1),
        paragraph("2024 Annual Report", 24, align=1),
        paragraph("This is a sample. The company and its figures are made up.", align=1),
        PageBreak(),
        paragraph("Item 1. Business", 15),
        paragraph(
            "Example Pumps designs and builds centrifugal pumps and seals for water utilities, mines and "
            "desalination plants. "
            "At the end of the year it employed 31,400 people in 42 factories. Spare parts and service bring "
            "in a third of sales."
        ),
        paragraph("Item 1A. Risk Factors", 15),
        paragraph(
            "Two foundries supply most of our stainless steel castings. A fire or a strike at either would "
            "delay deliveries by months."
        ),
        PageBreak(),
        paragraph("Item 8. Financial Statements", 15),
        paragraph("Consolidated Statements of Income", 12),
        table(income, widths, ruled=False),
        PageBreak(),
        paragraph("Consolidated Statements of Cash Flows", 12),
        table(cash, widths, ruled=False),
    ]
    write_pdf(path, "Example Pumps, Inc. 2024 Annual Report", story)


def standard(path: Path) -> None:
    clauses = [
        ("1 范围", "本文件规定了示例型电流互感器的使用条件、技术要求和试验方法。"),
        ("2 规范性引用文件", "GB/T 20840.2-2014 互感器 第2部分：电流互感器的补充技术要求"),
        ("3 术语和定义", "额定连续热电流是指温升不超过规定值时，允许连续流过一次绕组的电流。"),
        ("4 使用条件", "安装地点的海拔不应超过1500 m，环境温度应在-25 ℃至45 ℃之间。"),
        ("5 技术要求", ""),
        ("5.1 外观", "浇注表面应光洁，不应有裂纹和气泡。"),
        ("5.2 绝缘", ""),
        ("5.2.1 工频耐压", "二次绕组对地应能承受3 kV的工频电压，历时60 s，不应击穿或闪络。"),
        ("5.2.2 绝缘电阻", "各绕组之间的绝缘电阻不应低于1000 MΩ。"),
        ("5.3 误差", "比值差和相位差不应超过表1的限值。"),
    ]
    story = [
        Spacer(0, 160),
        paragraph("企业标准", 18, align=1),
        paragraph("Q/SLDQ 001-2024", 14, align=1),
        paragraph("示例型电流互感器技术条件", 24, align=1),
        paragraph("本文件是演示用的样例，并非真实的标准。", align=1),
        PageBreak(),
    ]
    for title, text in clauses:
        story += [paragraph(title, 12), *([paragraph(text)] if text else [])]
    story += [
        PageBreak(),
        paragraph("表1 误差限值", align=1),
        table(["准确级|比值差(%)|相位差(分)", "0.2S|0.20|10", "0.5S|0.50|30"], [120, 120, 120], ruled=True),
    ]
    write_pdf(path, "Q/SLDQ 001-2024", story)
