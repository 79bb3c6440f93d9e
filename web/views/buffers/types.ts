export interface BufferMapAnswer {
  core: number;
  cores: { core: number; name: string; kind: string }[];
  from: number;
  to: number;
  is_later: boolean;
  is_cut: boolean;
  kinds: string[];
  memories: string[];
  pipes: string[];
  tensor_places: { event: number; place: string }[];
  columns: {
    kind: Uint8Array;
    memory: Uint8Array;
    pipe: Uint8Array;
    event: Uint32Array;
    low: Uint32Array;
    high: Uint32Array;
    start: Float64Array;
    end: Float64Array;
  };
}
