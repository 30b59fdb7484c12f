import { labelsOf } from '../../../../src/config/profile/well-known.ts';

test.each(['instance-tenancy', 'instance-capability-flex', 'capacity-reservation-id', 'placement-group-id'])(
  'Karpenter on AWS sets %s',
  (name) => expect(labelsOf('karpenter-aws')).toContain(`karpenter.k8s.aws/${name}`),
);
