const CHINESE = {
  Search: "搜索", Documents: "文档", Upload: "上传", Review: "复核", Releases: "版本", "Sign out": "退出",
  "Documents are parsed with": "文档解析使用", Question: "问题", Filters: "筛选", Any: "不限", "No hits.": "没有结果。",
  "Name the company, the year or the standard": "请写明公司、年份或标准号",
  "The base probably has no answer to this.": "知识库中可能没有答案。", "Best of each document": "每份文档各取最佳",
  "Not in the base": "知识库中没有",
  "Nothing on it in": "以下文档未涉及", "Superseded by": "已被代替", "Link to this hit": "此结果的链接",
  "Open the document": "打开文档", "Original file": "原始文件",
  "Page {}": "第 {} 页", "Slide {}": "第 {} 张幻灯片", "Lines {}": "第 {} 行",
  "Paragraph {}": "第 {} 段", "Previous page": "上一页", "Next page": "下一页", Outline: "目录", Tables: "表格", "Full text": "全文", More: "更多",
  Name: "名称", Pages: "页数", Facts: "属性", Collection: "文档集", Warnings: "警告", Value: "数值",
  "There are no documents yet.": "还没有文档。", Files: "文件", State: "状态", Progress: "进度", Cancel: "取消",
  Accept: "通过", Correct: "更正", Reason: "理由", "Right text": "正确的文字", "Accepted by": "已通过",
  "Choose a block or a cell to correct it.": "选择一个文字块或单元格即可更正。", "Recorded.": "已记录。",
  "The gates found nothing. That is a machine's check, not a person's.": "自动检查未发现问题；这不代表已经人工核对。",
  Created: "创建时间", Changes: "变化", Activate: "启用", "Roll back": "回滚", Active: "使用中", Note: "说明",
  "Compare with": "比较对象", "They are the same.": "两者相同。", "The page could not be loaded.": "页面加载失败。",
  native: "原生文字", ocr: "OCR", corrected: "已更正", held: "已扣留", hold: "扣留", warn: "警告",
  queued: "排队中", running: "处理中", done: "完成", failed: "失败", cancelled: "已取消",
  added: "已添加", unchanged: "未变化", "replaced version {}": "已替换第 {} 版", "no collection": "无文档集",
  "Several of these files have this name. Rename them.": "所选文件中有重名，请先改名。",
  organisation: "机构", year: "年份", kind: "类型", publisher: "发布方", collection: "文档集", document: "文档",
};

export const language = localStorage.getItem("language") ?? (navigator.language.startsWith("zh") ? "zh" : "en");

export function t(english, value) {
  return ((language === "zh" && CHINESE[english]) || english).replace("{}", value);
}

export function place({ page, locator }) {
  if (page) return t("Page {}", page);
  const { slide, sheet, cells, lines, heading, paragraph } = locator ?? {};
  const parts = [slide && t("Slide {}", slide), sheet, cells, lines && t("Lines {}", [...new Set(lines)].join("–")), heading, paragraph && t("Paragraph {}", paragraph)];
  return parts.filter(Boolean).join(", ");
}

export function accessChange({ name, before, after, restore }) {
  const listed = (collections) => collections.join(", ") || t("no collection");
  return `${name}: ${listed(before)} → ${listed(after)}` + (restore ? ` (${restore})` : "");
}
