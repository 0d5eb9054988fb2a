import { messages } from "../shared/language";

export const t = messages({
  en: {
    pages: "Pages",
    page: (page: number) => `Page ${page}`,
    pageNumber: "Page number",
    previous: "Previous page",
    next: "Next page",
    zoomIn: "Zoom in",
    zoomOut: "Zoom out",
    fit: "Fit the width",
    rotate: "Rotate",
    toMark: "Back to the marked place",
    drawing: "Drawing the page…",
    notLoaded: "This page could not be loaded.",
    corrected: "Corrected",
  },
  zh: {
    pages: "原页",
    page: (page) => `第 ${page} 页`,
    pageNumber: "页码",
    previous: "上一页",
    next: "下一页",
    zoomIn: "放大",
    zoomOut: "缩小",
    fit: "适合宽度",
    rotate: "旋转",
    toMark: "回到标记处",
    drawing: "正在绘制页面…",
    notLoaded: "此页无法加载。",
    corrected: "已更正",
  },
});
