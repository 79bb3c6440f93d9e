import { viewState } from '../../kit';

export const chosenGraph = viewState('graph.id', '');
/** By graph: the ids that are open. */
export const openIds = viewState<Record<string, string[] | undefined>>('graph.open', {});
/** Tells apart the nodes that one selection fits, and those that stand for nothing that can be selected. */
export const pickedId = viewState('graph.node', '');
export const followsChain = viewState('graph.chain', false);
export const showsCritical = viewState('graph.critical', true);
