// Finds English in the page's source that does not pass through `t`, and so would never be translated.
import ts from 'typescript';

// Attributes and members whose values people read or hear.
const FOR_PEOPLE = /^(title|label|aria-label|placeholder|alt|summary|hint|caption)$/;
// A word, as opposed to a unit, an acronym or an identifier.
const WORD = /(?<![\w.$-])[A-Z]?[a-z]{3,}(?![\w(=-]|\.\w)/;
const SHOWN_AS_IS = /^(code|kbd|pre)$/;

// The literals that an expression may come to, outside any call.
function literalsOf(node) {
  if (!node) return [];
  if (ts.isStringLiteralLike(node)) return [node.text];
  if (ts.isTemplateExpression(node))
    return [
      node.head.text,
      ...node.templateSpans.flatMap((span) => [span.literal.text, ...literalsOf(span.expression)]),
    ];
  if (ts.isJsxExpression(node) || ts.isParenthesizedExpression(node)) return literalsOf(node.expression);
  if (ts.isArrowFunction(node)) return literalsOf(node.body);
  if (ts.isConditionalExpression(node)) return [node.whenTrue, node.whenFalse].flatMap(literalsOf);
  if (ts.isBinaryExpression(node) && !/[=<>]|in/.test(node.operatorToken.getText()))
    return [node.left, node.right].flatMap(literalsOf);
  return [];
}

function shownBy(node) {
  if (ts.isJsxAttribute(node) || ts.isPropertyAssignment(node))
    return FOR_PEOPLE.test(node.name.getText()) ? literalsOf(node.initializer) : [];
  if (ts.isCallExpression(node)) return node.expression.getText() === 'notify' ? literalsOf(node.arguments[0]) : [];
  if (!ts.isJsxFragment(node) && (!ts.isJsxElement(node) || SHOWN_AS_IS.test(node.openingElement.tagName.getText())))
    return [];
  return node.children.flatMap((child) => (ts.isJsxText(child) ? [child.text] : literalsOf(child)));
}

// The catalogue is checked against literals, so it may lack whatever a variable holds.
const translatesVariable = (node) =>
  ts.isCallExpression(node) && node.expression.getText() === 't' && !ts.isStringLiteral(node.arguments[0]);

export function looseWordsIn(path, source) {
  const found = [];
  const visit = (node) => {
    found.push(...shownBy(node).filter((text) => WORD.test(text)));
    if (translatesVariable(node)) found.push(node.getText());
    ts.forEachChild(node, visit);
  };
  visit(ts.createSourceFile(path, source, ts.ScriptTarget.Latest, true));
  return found.map((text) => text.trim());
}
