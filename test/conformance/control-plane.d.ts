// As much of control-plane.js as the scripts use.
export function startControlPlane(): Promise<{
  call: <Body>(method: string, url: string) => Promise<Body>;
  stop: () => Promise<void>;
}>;
