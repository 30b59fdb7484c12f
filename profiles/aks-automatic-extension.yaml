description: AKS Automatic, for a chart that is installed as a cluster extension
asOf: 2026-08-21
sources:
  - https://github.com/MicrosoftDocs/azure-aks-docs/blob/main/articles/aks/automatic/aks-automatic-managed-system-node-pools-about.md
  - https://github.com/Azure/AKS/blob/master/CHANGELOG.md
extends: aks-automatic
# The managed policies exempt some installers; whether a third party's extension is among them is unconfirmed.
# Deployment Safeguards go by namespace, not by installer, so their refusals stay errors.
admission:
  podSecurity: { level: warning }
  forbiddenTolerations: { level: warning }
  protectedNamespaces: { level: warning }
  customSchedulers: { level: warning }
  externalIPs: { level: warning }
  serviceAddresses: { level: warning }
  mutatingAdmission: { level: warning }
  mutatingTargets: { level: warning }
  roleGrants: { level: warning }
