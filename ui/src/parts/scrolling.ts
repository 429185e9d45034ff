/** WebKit lets no key scroll a box that cannot take the focus. */
export function focusableIfScrolling(box: HTMLElement) {
  const observer = new ResizeObserver(() => {
    if (box.scrollHeight > box.clientHeight || box.scrollWidth > box.clientWidth) box.tabIndex = 0;
  });
  observer.observe(box);
  return () => observer.disconnect();
}
