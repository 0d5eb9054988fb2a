import { messages } from "../shared/language";

export const t = messages({
  en: {
    screens: "Screens",
    skip: "Skip to the content",
    otherLanguage: "中文",
    signOut: (name: string) => `Sign out ${name}`,
    parsedWith: "Documents are parsed with",
    licences: "Licences",
    noScreen: "There is no such page",
    notAllowed: "This page is for editors",
    askForAccess: "Your token only lets you read. Ask whoever gave it to you.",
    toSearch: "Go to the search",
  },
  zh: {
    screens: "导航",
    skip: "跳到正文",
    otherLanguage: "English",
    signOut: (name) => `退出登录 ${name}`,
    parsedWith: "文档解析采用",
    licences: "开源许可",
    noScreen: "没有这个页面",
    notAllowed: "此页面仅供编辑使用",
    askForAccess: "您的令牌只有阅读权限，请联系发放令牌的人。",
    toSearch: "前往搜索",
  },
});
