// Puts the page and the engine into the reader's language, and offers the other one in the header.
import type { JSX } from 'preact';
import { analyseAgain, Button, catalogue, engine, report } from '../../kit';
import { type Language, language, type Plugin, showError, withStorage } from '../../kit';
import chinese from './zh.json';

const KEY = 'pipescope.language';

// Each name is in its own language, for the reader who cannot read the present one.
const LANGUAGES = {
  en: { name: 'English', tag: 'en', catalogue: {} },
  zh: { name: '中文', tag: 'zh-CN', catalogue: chinese },
};

function apply(chosen: Language): void {
  // The engine is told first, because a new catalogue makes the views ask their questions again.
  const configured = engine.configure({ query: 'language', language: chosen });
  language.value = chosen;
  catalogue.value = LANGUAGES[chosen].catalogue;
  document.documentElement.lang = LANGUAGES[chosen].tag;
  configured.then(() => report.peek() && analyseAgain()).catch(showError);
}

function LanguageSwitch(): JSX.Element {
  const other = language.value === 'zh' ? 'en' : 'zh';
  const choose = (): void => {
    withStorage((storage) => storage.setItem(KEY, other));
    apply(other);
  };
  return (
    <Button kind="quiet" lang={LANGUAGES[other].tag} onClick={choose}>
      {LANGUAGES[other].name}
    </Button>
  );
}

export default {
  actions: [{ order: 90, View: LanguageSwitch }],
  start() {
    const remembered = withStorage((storage) => storage.getItem(KEY));
    if (remembered === 'en' || remembered === 'zh') language.value = remembered;
    if (language.value !== 'en') apply(language.value);
  },
} satisfies Plugin;
