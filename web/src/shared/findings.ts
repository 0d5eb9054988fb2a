// What the checks of a parse have found, in the reader's language.

import type { Schemas } from "./api";
import { language, messages } from "./language";
import type { Values, Wordings } from "./problems";
import { withoutCommands } from "./wording";

const FINDINGS = messages<Wordings>({
  en: {
    "missing-page": () => "The page is in the file, but was not read.",
    "table-numbers": ({ numbers }) => `Numbers inside a table are in none of its cells: ${numbers}.`,
    "no-text": () => "No text was found in the whole document, by OCR either.",
    "source-hash": () => "The stored copy of the file is damaged or missing. Upload it again.",
    "not-a-number": () => "A position or a value is not a finite number.",
    "box-outside-page": () => "Something was placed outside its page.",
    "image-file": () => "A picture could not be kept.",
    "table-gap": () => "A table lacks a page, rows or cells.",
    "ink-without-content": () => "The page has ink, but no text or picture was taken from it.",
    "lost-text": ({ lost, all }) => `${lost} of the page's ${all} letters and digits were not taken over.`,
    "lost-numbers": ({ numbers }) => `Numbers on the page were not taken over: ${numbers}.`,
    rubbish: ({ text }) => `The text is not readable: ${text}.`,
    gibberish: () => "The page's words are not those of any language.",
    "doubtful-characters": () => "OCR is unsure of some characters here. Check them on the page.",
    "doubtful-ocr": ({ words }) => `OCR is unsure of ${words}. Check against the page.`,
    "table-total": ({ row, label, column, total, sum }) =>
      `The total in row ${row} (${label}), column ${column}, is ${total}, but the rows above add up to ${sum}.`,
    "table-structure": () => "A table's structure is doubtful. Check its numbers against the page.",
    "table-unread": () => "What looks like a table could not be put into rows and columns. Its words are kept as text.",
    "table-labels": ({ text }) =>
      `Labels of a table, such as ${text}, are in none of its cells. Check the table against the page.`,
    "table-runs-on": ({ text }) => `A table's last row seems to be running text, which goes on with ${text}.`,
    "reading-order": () => "The text may be out of order. Check it against the page.",
    "without-layout": () => "The page was read without its layout. Check the order of its text; drawings are not kept.",
    "text-layer-only": () =>
      "Only the page's text layer was read, unchecked. It may include hidden text, and lacks tables and pictures.",
    "unread-page": () => "The page could not be read.",
    "unread-script": () =>
      "OCR got far less text than the page holds. The scan is too poor, or is not in Chinese, Japanese or Latin letters.",
    "unread-ink": () => "Part of the page looks like writing, but OCR found no text in it.",
    "unread-line": () => "OCR got little or nothing out of a line, which may be in another script.",
    unreadable: () => "OCR cannot read this page. The scan is too poor, or is neither Chinese nor in Latin letters.",
    "correction-lost": ({ by, what }) =>
      `A correction by ${by} no longer matches the text: ${what}. Make it again if it is needed.`,
    "earlier-correction-lost": () => "A correction no longer matches the text. Make it again if it is needed.",
    "reviewed-since": () =>
      "The document has been reviewed since this link was made, so the text here may have been corrected.",
    "hidden-sheet": ({ sheet }) => `The sheet ${sheet} is hidden in the workbook.`,
    "hidden-slide": ({ slide }) => `Slide ${slide} is hidden in the presentation.`,
    "hidden-rows": ({ sheet, lines }) => `The sheet ${sheet} has hidden rows: ${lines}.`,
    "hidden-columns": ({ sheet, lines }) => `The sheet ${sheet} has hidden columns: ${lines}.`,
    "hidden-cells": ({ count, sheet }) =>
      `${count} cell(s) of the sheet ${sheet} are formatted to show nothing, and were left out.`,
    "very-hidden-sheet": ({ sheet }) =>
      `The sheet ${sheet} is hidden so that Excel does not list it, and was left out.`,
    "hidden-elements": ({ count }) => `The text of ${count} hidden element(s) was left out.`,
    "included-file": ({ files }) => `It includes ${files}. Upload those files too.`,
    "outside-cells": () => "Comments and text boxes were not read.",
    uncalculated: ({ count, cell }) =>
      `${count} formula(s) have no stored result, such as ${cell}. Open the workbook in Excel and save it.`,
    "decimal-mark": ({ number }) =>
      `The file does not show whether ${number} has a decimal mark or a thousands mark. Accepting reads a point as decimal.`,
    "empty-chapter": ({ parts }) => `Nothing could be read in part ${parts} of the book.`,
    "sparse-columns": ({ count }) => `${count} columns are almost empty, so their cells follow the table as text.`,
    encoding: ({ encoding }) =>
      `It was read as ${encoding}, on little evidence. If letters look wrong, save it as UTF-8.`,
    "left-out": ({ count }) => `${count} paragraph(s) or shape(s) have hidden text, which is left out.`,
    "unknown-symbol": ({ count }) => `${count} sign(s) are in an unknown symbol font.`,
    "check-box-state": ({ count }) =>
      `${count} check box(es) show another state than they store, and are read as shown.`,
    "embedded-object": ({ count }) => `${count} embedded file(s) or control(s) were not read.`,
    "unread-figure": ({ count }) => `The data of ${count} chart(s) or diagram(s) could not be read.`,
    "chart-format": ({ count }) => `${count} chart(s) are read without their per-cent or currency signs.`,
    "chart-scale": ({ count }) =>
      `${count} chart(s) show thousands or millions. Their numbers are read in full, so a title's unit may not apply.`,
    "chart-labels": ({ count }) => `${count} chart(s) have typed labels. Only the plotted data is read.`,
  },
  zh: {
    "missing-page": () => "文件中有这一页，但解析结果中没有。",
    "table-numbers": ({ numbers }) => `表格区域内的这些数字不在任何单元格中：${numbers}。`,
    "no-text": () => "整份文档没有找到文字，OCR 也没有识别出来。",
    "source-hash": () => "保存的文件副本已损坏或丢失，请重新上传。",
    "not-a-number": () => "某个位置或数值不是有效数字。",
    "box-outside-page": () => "有内容的位置超出了页面。",
    "image-file": () => "有一张图片未能保存。",
    "table-gap": () => "表格缺页、缺行或缺少单元格。",
    "ink-without-content": () => "页面上有内容，但没有提取到文字或图片。",
    "lost-text": ({ all, lost }) => `本页 ${all} 个字符中有 ${lost} 个未被提取。`,
    "lost-numbers": ({ numbers }) => `页面上的这些数字未被提取：${numbers}。`,
    rubbish: ({ text }) => `文字是乱码：${text}。`,
    gibberish: () => "本页的文字不属于任何语言，可能是乱码。",
    "doubtful-characters": () => "OCR 对此处的部分字符没有把握，请对照原页核实。",
    "doubtful-ocr": ({ words }) => `OCR 对 ${words} 没有把握，请对照原页核实。`,
    "table-total": ({ row, label, column, total, sum }) =>
      `第 ${row} 行（${label}）第 ${column} 列的合计是 ${total}，但上方各行之和为 ${sum}。`,
    "table-structure": () => "表格结构存疑，请对照原页核实数字。",
    "table-unread": () => "疑似表格的内容未能分出行列，已按文本保留。",
    "table-labels": ({ text }) => `表格的部分标签（如 ${text}）不在任何单元格中，请对照原页核实。`,
    "table-runs-on": ({ text }) => `表格的末行似乎是正文，其后接着 ${text}。`,
    "reading-order": () => "文字顺序可能有误，请对照原页核实。",
    "without-layout": () => "本页未经版面分析，请核对阅读顺序；图形没有保留。",
    "text-layer-only": () => "本页只读取了文本层且未经检查，可能含有隐藏文字，表格和图片没有读取。",
    "unread-page": () => "本页无法读取。",
    "unread-script": () => "OCR 识别出的文字远少于页面所含：扫描质量太差，或文字不是中文、日文或拉丁字母。",
    "unread-ink": () => "页面上有部分像是文字，但 OCR 没有识别出来。",
    "unread-line": () => "有一行文字 OCR 几乎没有识别出来，可能是其他文字。",
    unreadable: () => "OCR 无法识别本页：扫描质量太差，或文字既非中文也非拉丁字母。",
    "correction-lost": ({ by }) => `${by} 的一处更正已与文本对不上，如有需要请重新更正。`,
    "earlier-correction-lost": () => "有一处更正已与文本对不上，如有需要请重新更正。",
    "reviewed-since": () => "生成此链接后文档经过审核，此处的文字可能已被更正。",
    "hidden-sheet": ({ sheet }) => `工作表 ${sheet} 在工作簿中是隐藏的。`,
    "hidden-slide": ({ slide }) => `第 ${slide} 张幻灯片是隐藏的。`,
    "hidden-rows": ({ sheet, lines }) => `工作表 ${sheet} 有隐藏的行：${lines}。`,
    "hidden-columns": ({ sheet, lines }) => `工作表 ${sheet} 有隐藏的列：${lines}。`,
    "hidden-cells": ({ sheet, count }) => `工作表 ${sheet} 中有 ${count} 个单元格被设为不显示，已略去。`,
    "very-hidden-sheet": ({ sheet }) => `工作表 ${sheet} 被深度隐藏，已略去。`,
    "hidden-elements": ({ count }) => `有 ${count} 个隐藏元素的文字已略去。`,
    "included-file": ({ files }) => `它引用了 ${files}，请一并上传。`,
    "outside-cells": () => "批注和文本框没有读取。",
    uncalculated: ({ count, cell }) => `有 ${count} 个公式没有保存结果（如 ${cell}）。请用 Excel 打开后保存。`,
    "decimal-mark": ({ number }) => `无法判断 ${number} 中是小数点还是千位分隔符。接受后，句点按小数点处理。`,
    "empty-chapter": ({ parts }) => `本书第 ${parts} 部分没有读到内容。`,
    "sparse-columns": ({ count }) => `有 ${count} 列几乎为空，其内容以文本形式附在表格之后。`,
    encoding: ({ encoding }) => `文件按 ${encoding} 读取，但依据不足。如有乱码，请另存为 UTF-8。`,
    "left-out": ({ count }) => `有 ${count} 个段落或形状含隐藏文字，已略去。`,
    "unknown-symbol": ({ count }) => `有 ${count} 个符号使用了无法识别的符号字体。`,
    "check-box-state": ({ count }) => `有 ${count} 个复选框的显示与存储状态不一致，已按显示读取。`,
    "embedded-object": ({ count }) => `有 ${count} 个嵌入文件或控件没有读取。`,
    "unread-figure": ({ count }) => `有 ${count} 个图表的数据无法读取。`,
    "chart-format": ({ count }) => `有 ${count} 个图表的数字未带百分号或货币符号。`,
    "chart-scale": ({ count }) => `有 ${count} 个图表以千、百万等为显示单位。数字按原值读取，标题中的单位可能不适用。`,
    "chart-labels": ({ count }) => `有 ${count} 个图表带有手工标签，只读取了绘图数据。`,
  },
});

/** A further sentence for each of these values that a finding has. */
const ADDITIONS = messages<Wordings>({
  en: {
    swallowed: ({ swallowed }) => `Rows seem to have run into the header, as in ${swallowed}.`,
    continued: () => "The first row seems to be the rest of one on the page before.",
    unnamed: ({ unnamed }) => `No name was found for column ${unnamed}.`,
    twins: ({ twins }) => `Two columns are called ${twins}.`,
    crowded: ({ crowded }) => `Some cells hold several numbers, such as ${crowded}.`,
    accepted_by: ({ accepted_by, reason }) => `Accepted by ${accepted_by}: ${reason}`,
  },
  zh: {
    swallowed: ({ swallowed }) => `部分行似乎并入了表头，如 ${swallowed}。`,
    continued: () => "首行似乎是上一页某行的延续。",
    unnamed: ({ unnamed }) => `第 ${unnamed} 列没有找到列名。`,
    twins: ({ twins }) => `有两列都叫 ${twins}。`,
    crowded: ({ crowded }) => `有单元格含多个数字，如 ${crowded}。`,
    accepted_by: ({ accepted_by, reason }) => `${accepted_by} 已接受：${reason}`,
  },
});

export function findingText({ kind, values = {} }: Schemas["Problem"], message: string): string {
  const wording = FINDINGS[kind];
  if (!wording) return withoutCommands(message);
  const worded = withListsTranslated(values);
  const additions = Object.entries(ADDITIONS).flatMap(([name, addition]) => (name in values ? [addition(worded)] : []));
  return [wording(worded), ...additions].join(language === "zh" ? "" : " ");
}

function withListsTranslated(values: Values): Values {
  if (language === "en") return values;
  const lists = ["numbers", "words", "unnamed"].filter((name) => name in values);
  const translated = (list: string) => list.replace(/ and more$/, " 等").replace(/, | and /g, "、");
  return { ...values, ...Object.fromEntries(lists.map((name) => [name, translated(String(values[name]))])) };
}
