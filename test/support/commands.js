const unescape = (text) => text.replace(/%(?:0D|0A|3A|2C|25)/g, decodeURIComponent);

/** The workflow commands that GitHub's runner would find in a log, in both of its syntaxes. */
export function commandsIn(log) {
  return log.split(/\r\n|\r|\n/).flatMap((line) => {
    const match = /^[\s\u0085]*::([\w-]*) ?(.*?)::(.*)$/s.exec(line) ?? /##\[([\w-]*) ?(.*?)\](.*)$/s.exec(line);
    if (!match) return [];
    const [, command, properties, message] = match;
    const pairs = [...properties.matchAll(/(\w+)=([^,]*)/g)].map(([, name, value]) => [name, unescape(value)]);
    return [{ command, ...Object.fromEntries(pairs), message: unescape(message) }];
  });
}
