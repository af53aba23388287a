// What is known of an element whatever the layout: its tag, a name that someone gave it, and the parts of the page that it lies in.

const NAMING_ATTRIBUTES = ["data-testid", "data-test", "data-cy", "id", "name"];

/** Words in one case, or in camel case. Frameworks put a number, a colon or random letters in the ids that they make. */
const WRITTEN_NAME = /^[a-z]+([-_.[\]]{1,2}[a-z]+|[A-Z][a-z]{2,})*\]?$/;

/** @type {(selector: string) => Set<Element>} */
const elementsOfPart = memoized((selector) => new Set(isValid(selector) ? matches(selector) : []));

/** @type {(element: Element) => object} As `Traits` in the scene. */
function traitsOf(element) {
  const id = NAMING_ATTRIBUTES.map((name) => element.getAttribute(name) ?? "").find((it) => it.length <= LONGEST_NAME && WRITTEN_NAME.test(it));
  const parts = PARTS.flatMap((selector, index) => (ancestry(element).some((it) => elementsOfPart(selector).has(it)) ? index : []));
  return { tag: element.localName, id: id ?? "", parts };
}

/** How many elements each part has in this document, or null for a selector that is not valid. */
function countParts() {
  return PARTS.map((selector) => (isValid(selector) ? elementsOfPart(selector).size : null));
}
