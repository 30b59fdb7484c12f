# METADATA
# description: The profile's Kubernetes version.
package archlint.lib.version

# METADATA
# description: 34 for 1.34. Undefined where the profile states no version.
minor := to_number(split(data.profile.kubernetesVersion, ".")[1])
