// The answer to "operator", and the setup's `shapes` (docs/operators.md).
import type { Launch } from '../../kit';

export type Side = 'inputs' | 'outputs';
export type Scalar = number | string | boolean;
export type AttributeValue = Scalar | AttributeValue[];

export interface GivenTensor {
  dtype?: string;
  shape?: number[];
  format?: string;
  values?: (number | string)[];
}

/** A list for a dynamic port, and null for an optional one that is left out. */
export type GivenPort = GivenTensor | GivenTensor[] | null;

export interface GivenShapes {
  inputs?: Record<string, GivenPort>;
  outputs?: Record<string, GivenPort>;
  attrs?: Record<string, AttributeValue>;
}

export interface PortTensor extends GivenTensor {
  source: 'given' | 'inferred' | 'assumed';
  reads_values?: boolean;
}

export interface Port {
  name: string;
  presence: 'required' | 'optional' | 'dynamic';
  dtypes: string[];
  tensors: PortTensor[];
}

export interface Attribute {
  name: string;
  type: string;
  value?: AttributeValue;
  default?: AttributeValue;
  is_assumed: boolean;
}

export interface OperatorAnswer {
  name: string;
  /** Given if the launch has it too, and else assumed. */
  chip: string;
  operators: { subject: string; name: string }[];
  inputs: Port[];
  outputs: Port[];
  attrs: Attribute[];
  launch: Launch;
}
