"""The numbers of lists and notes as they are shown. The forms have Word's names."""

AFTER_NUMBER = "\u2005"  # a space that nobody types, by which a paragraph shows that it has its number
_SERIES = {
    "lowerLetter": "abcdefghijklmnopqrstuvwxyz", "ideographTraditional": "甲乙丙丁戊己庚辛壬癸",
    "decimalEnclosedCircle": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
}  # fmt: skip


def numeral(number: int, form: str) -> str:
    if form.startswith("upper"):
        return numeral(number, form.replace("upper", "lower")).upper()
    if 0 < number <= len(series := _SERIES.get(form.removesuffix("Chinese"), "")):
        return series[number - 1]
    if form == "lowerRoman" and 0 < number < 100:
        ones = ("", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix")
        return ones[number // 10].translate(str.maketrans("ivx", "xlc")) + ones[number % 10]
    if "Counting" in form and 0 < number < 1000:
        units = zip(f"{number:03}", ("百", "十", ""), strict=True)
        words = "".join("零一二三四五六七八九"[int(digit)] + (unit if int(digit) else "") for digit, unit in units)
        return words.strip("零").removeprefix("一" if 10 <= number < 20 else "")
    return "" if form == "none" else f"{number:02}" if form == "decimalZero" else str(number)
