// Everything that ties one node of a diagram to another, summed over the operations of the block.
#pragma once

#include "explain/diagram.h"

typedef struct {
    uint32_t from, to;
    bool is_carried;        // only ever to a later trip
    uint32_t trips;         // the fewest that it then spans; 0 if that is not known
    EdgeKind sync;          // EDGE_DATA if no flag or barrier joins the two directly
    Place sync_place;       // an example of the operation that waits
    uint32_t data, reused;  // a bit for each Space that is read after a write, and written again
    bool is_unordered;      // nothing orders some bytes that both surely touch
    bool is_shown_by_other; // its flag or barrier is drawn on a link that it guards
} SiteLink;

typedef LIST(SiteLink) SiteLinks;

// Also notes the nodes that never start.
SiteLinks diagram_links(Diagram *diagram);
