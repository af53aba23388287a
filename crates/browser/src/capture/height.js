// The page's whole height, in CSS pixels.
() => Math.max(innerHeight, (document.scrollingElement ?? document.documentElement)?.scrollHeight ?? 0)
