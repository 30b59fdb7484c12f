// The part of GitHub's REST API that the action uses, with the limits that GitHub enforces.

const MAX_BYTES = 65_535;

export const reply = (status, value, headers) => ({
  status,
  headers: { 'content-type': 'application/json', ...headers },
  body: JSON.stringify(value),
});

const FORBIDDEN = reply(403, { message: 'Resource not accessible by integration' });

class Invalid extends Error {}

function demand(condition, message) {
  if (!condition) throw new Invalid(message);
}

const demandBody = (text) => demand(text && Buffer.byteLength(text) <= MAX_BYTES, 'Body is missing or too long');

function page(items, url) {
  const size = Math.min(Number(url.searchParams.get('per_page') ?? 30), 100);
  const number = Number(url.searchParams.get('page') ?? 1);
  const next = new URL(url);
  next.searchParams.set('page', number + 1);
  const headers = number * size < items.length ? { link: `<${next}>; rel="next"` } : {};
  return reply(200, items.slice((number - 1) * size, number * size), headers);
}

function annotationsOf({ title, summary, annotations = [] }) {
  demand(title, 'title is missing');
  demandBody(summary);
  demand(annotations.length <= 50, 'No more than 50 annotations are allowed');
  for (const { path, start_line, end_line, annotation_level, title, message } of annotations) {
    demand(path && start_line >= 1 && end_line >= start_line, 'Invalid annotation place');
    demand(['notice', 'warning', 'failure'].includes(annotation_level) && title.length <= 255, 'Invalid annotation');
    demandBody(message);
  }
  return annotations;
}

function changedFiles(origin) {
  const sections = origin
    .git('diff', 'main...topic')
    .split(/^diff --git a\/.* b\//m)
    .slice(1);
  return sections.map((section) => ({ filename: section.split('\n')[0], patch: /^@@.*/ms.exec(section)?.[0] }));
}

function demandInDiff({ path, line, start_line, side, body }, files) {
  demandBody(body);
  demand(side === 'RIGHT' && (start_line === undefined || start_line < line), 'Start line must precede the end line');
  const patch = files.find(({ filename }) => filename === path)?.patch ?? '';
  const inOneHunk = [...patch.matchAll(/^@@ \S+ \+(\d+)(?:,(\d+))?/gm)].some(
    ([, start, count = 1]) => (start_line ?? line) >= Number(start) && line < Number(start) + Number(count),
  );
  demand(inOneHunk, 'Line must be part of the diff');
}

function routes(github, origin) {
  const add = (list, item) => reply(201, list[list.push({ id: list.length + 1, ...item }) - 1]);
  return {
    'POST /check-runs': ({ body }) => add(github.checkRuns, { ...body, annotations: [...annotationsOf(body.output)] }),
    'PATCH /check-runs/(\\d+)': ({ body, id }) => {
      github.checkRuns[id - 1].annotations.push(...annotationsOf(body.output));
      return reply(200, github.checkRuns[id - 1]);
    },
    'GET /issues/7/comments': ({ url }) => page(github.comments, url),
    'POST /issues/7/comments': ({ body }) =>
      demandBody(body.body) ?? add(github.comments, { ...body, user: github.author }),
    'PATCH /issues/comments/(\\d+)': ({ body, id }) =>
      demandBody(body.body) ??
      reply(
        200,
        Object.assign(
          github.comments.find((one) => one.id === Number(id)),
          body,
        ),
      ),
    'GET /pulls/7/files': ({ url }) => page(changedFiles(origin).slice(0, 3000), url),
    'GET /pulls/7/comments': ({ url }) =>
      page(
        github.reviews.flatMap(({ comments }) => comments),
        url,
      ),
    'POST /pulls/7/reviews': ({ body }) => {
      demand(
        body.event === 'COMMENT' && body.commit_id === origin.git('rev-parse', 'topic'),
        'Not a review of the head',
      );
      const files = changedFiles(origin);
      for (const comment of body.comments) demandInDiff(comment, files);
      return add(github.reviews, body);
    },
    'GET /compare/(.+)': ({ id }) =>
      reply(200, { merge_base_commit: { sha: origin.git('merge-base', ...id.split('...')) } }),
    'GET /user': () => (github.author.type === 'Bot' ? FORBIDDEN : reply(200, github.author)),
  };
}

export function createApi(github, origin, { token, repository }) {
  return (request, url, bytes) => {
    const route = `${request.method} ${url.pathname.replace('/api/v3', '').replace(`/repos/${repository}`, '')}`;
    github.requests.push(route);
    github.userAgents.add(request.headers['user-agent']);
    const intercepted = github.intercept(route);
    if (intercepted) return intercepted;
    if (request.headers.authorization !== `token ${token}`) return reply(401, { message: 'Bad credentials' });
    const scope = route.includes('check-runs') ? 'checks' : 'pull-requests';
    if (request.method !== 'GET' && !github.writable.includes(scope)) return FORBIDDEN;

    for (const [pattern, handle] of Object.entries(routes(github, origin))) {
      const match = new RegExp(`^${pattern}$`).exec(route);
      try {
        if (match) return handle({ url, id: match[1], body: bytes.length > 0 ? JSON.parse(bytes) : undefined });
      } catch (error) {
        if (!(error instanceof Invalid)) throw error;
        github.refusals.push(error.message);
        return reply(422, { message: 'Unprocessable Entity', errors: [error.message] });
      }
    }
    return reply(404, { message: 'Not Found' });
  };
}
