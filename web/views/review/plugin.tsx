import type { JSX } from 'preact';
import { useState } from 'preact/hooks';
import { Button, pageSharing, type Plugin, report, route, splitRoute, t } from '../../kit';
import { Comments } from './Comments';
import { CodeMarks, TimelineMarks } from './marks';
import { PasteLink, takeReviewFiles, watchForReviews } from './opening';
import { comments, followPins } from './places';
import './review.css';
import { ShareDialog } from './ShareDialog';

function ShareAction(): JSX.Element | null {
  const [isOpen, setOpen] = useState(false);
  if (route.value === '' ? !report.value : !pageSharing.has(splitRoute(route.value)[0])) return null;
  return (
    <>
      <Button kind="quiet" icon="link" onClick={() => setOpen(true)}>
        {t('Share')}
      </Button>
      {isOpen && <ShareDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function commentsTitle(): string {
  const count = comments.value.length;
  return count > 0 ? t('Comments ({count})', { count }) : t('Comments');
}

export default {
  actions: [{ order: 55, View: ShareAction }],
  panels: [{ id: 'comments', order: 5, title: commentsTitle, View: Comments }],
  overlays: [{ order: 90, View: TimelineMarks }],
  codeMarks: [{ order: 90, View: CodeMarks }],
  startSections: [{ order: 90, View: PasteLink }],
  takeFiles: takeReviewFiles,
  start() {
    followPins();
    watchForReviews();
  },
} satisfies Plugin;
