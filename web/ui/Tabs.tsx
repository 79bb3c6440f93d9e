import type { ComponentChildren, JSX } from 'preact';
import { useId } from 'preact/hooks';

interface Props {
  label: string;
  tabs: readonly { id: string; title: string; count?: number }[];
  active: string;
  onChange(id: string): void;
  /** The active tab's content. */
  children: ComponentChildren;
}

export function Tabs({ label, tabs, active, onChange, children }: Props): JSX.Element {
  const prefix = useId();
  const move = (event: JSX.TargetedKeyboardEvent<HTMLElement>): void => {
    const at = tabs.findIndex(({ id }) => id === active);
    const target = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
    if (target === undefined) return;
    event.preventDefault();
    const index = (target + tabs.length) % tabs.length;
    onChange(tabs[index].id);
    (event.currentTarget.children[index] as HTMLElement).focus();
  };
  return (
    <div class="fill">
      <div class="tab-list" role="tablist" aria-label={label} onKeyDown={move}>
        {tabs.map(({ id, title, count }) => (
          <button
            key={id}
            id={`${prefix}-${id}`}
            type="button"
            class="tab"
            role="tab"
            aria-selected={id === active}
            tabIndex={id === active ? 0 : -1}
            onClick={() => onChange(id)}
          >
            {title}
            {count ? <span class="tab-count">{count}</span> : undefined}
          </button>
        ))}
      </div>
      <div key={active} class="tab-panel fill" role="tabpanel" tabIndex={0} aria-labelledby={`${prefix}-${active}`}>
        {children}
      </div>
    </div>
  );
}
