// The active document: the verdict, the timeline, tabs below it and panels beside it.
import type { JSX } from 'preact';
import type { Report } from '../engine/types';
import { t } from '../lib/i18n';
import { activeTab, preference } from '../state/view';
import { Boundary } from '../ui/Boundary';
import { Icon } from '../ui/Icon';
import { Splitter } from '../ui/Splitter';
import { Tabs } from '../ui/Tabs';
import { MainTimeline } from './MainTimeline';
import { applying, type Panel, partsOf, type Tab } from './plugins';
import { Verdict } from './Verdict';

const timelineShare = preference('layout.timeline', 0.52);
const mainShare = preference('layout.main', 0.75);
const openPanels = preference<Record<string, boolean>>('layout.panels', {});

export function showPanel(id: string, isOpen = true): void {
  openPanels.value = { ...openPanels.value, [id]: isOpen };
}

function SidePanel({ panel, report }: { panel: Panel; report: Report }): JSX.Element {
  const isOpen = openPanels.value[panel.id] ?? !panel.startsClosed;
  return (
    <section class="panel" aria-label={panel.title()}>
      <h2>
        <button type="button" aria-expanded={isOpen} onClick={() => showPanel(panel.id, !isOpen)}>
          <Icon name={isOpen ? 'down' : 'forward'} size={12} />
          {panel.title()}
        </button>
      </h2>
      {isOpen && (
        <div class="panel-body">
          <Boundary>
            <panel.View report={report} />
          </Boundary>
        </div>
      )}
    </section>
  );
}

function ReportTabs({ tabs, report }: { tabs: Tab[]; report: Report }): JSX.Element {
  const active = tabs.find(({ id }) => id === activeTab.value) ?? tabs[0];
  const headings = tabs.map((tab) => ({ id: tab.id, title: tab.title(), count: tab.count?.(report) }));
  return (
    <Tabs label={t('Views')} tabs={headings} active={active.id} onChange={(id) => (activeTab.value = id)}>
      <Boundary>
        <active.View report={report} />
      </Boundary>
    </Tabs>
  );
}

export function DocumentView({ report }: { report: Report }): JSX.Element {
  const tabs = applying(partsOf('tabs'), report);
  const panels = applying(partsOf('panels'), report);
  const hasTimeline = report.schedules.length > 0;
  const isSplit = hasTimeline && tabs.length > 0;
  const [above, left] = [isSplit ? timelineShare.value : 1, panels.length > 0 ? mainShare.value : 1];
  return (
    <div class="workspace">
      <h1 class="visually-hidden">{report.subject.title}</h1>
      <div class="fill" style={{ flex: `0 0 ${left * 100}%` }}>
        <Verdict report={report} />
        <div class="fill">
          {hasTimeline && (
            <div class="fill" style={{ flex: `0 0 ${above * 100}%` }}>
              <Boundary>
                <MainTimeline report={report} />
              </Boundary>
            </div>
          )}
          {isSplit && (
            <Splitter
              label={t('Height of the timeline')}
              orientation="horizontal"
              share={above}
              onChange={(share) => (timelineShare.value = share)}
            />
          )}
          {tabs.length > 0 && <ReportTabs tabs={tabs} report={report} />}
        </div>
      </div>
      {panels.length > 0 && (
        <>
          <Splitter
            label={t('Width of the side panels')}
            orientation="vertical"
            share={left}
            onChange={(share) => (mainShare.value = share)}
          />
          <div class="side">
            {panels.map((panel) => (
              <SidePanel key={panel.id} panel={panel} report={report} />
            ))}
          </div>
        </>
      )}
    </div>
  );
}
