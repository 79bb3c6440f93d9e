// What the checks of a kernel add to a report (docs/findings.md).
export interface Waiter {
  core: string;
  pipe: string;
  address: string;
  instruction: string;
  reason: string;
  event?: number;
}

export interface Hang {
  is_cycle: boolean;
  waiters: Waiter[];
}

export interface WhatIf {
  id: string;
  title: string;
  is_simulated: boolean;
}

declare module '../../engine/types' {
  interface Report {
    checks?: { unchecked: string[]; what_ifs: WhatIf[]; can_do_more: boolean; hang?: Hang };
    what_if?: { ids: string[]; title: string; cycles: number; gain_cycles: number };
  }
}
