// The server writes in English, for any client. This makes its messages fit for a reader of this page.

const COMMAND = /`ibid\b|\bibid\.toml|(?:^|[\s`])--[a-z]|\bIBID_[A-Z]/;

/** A message without the sentences that name a command or a setting, which a reader here cannot use. */
export function withoutCommands(message: string): string {
  const sentences = message.split(/(?<=[.?!])\s+(?=[A-Z`])/);
  return sentences.filter((sentence) => !COMMAND.test(sentence)).join(" ");
}
